#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "warpcost/units.hpp"

namespace warpcost::report {

/// A line on standard error with the time left. It shows only on a terminal, after a second, and
/// is erased at the end or on Ctrl-C.
class Progress {
public:
    /// `activity` is such as "simulating"; the work has `parts` of about one size.
    Progress(std::string activity, std::size_t parts);
    ~Progress();
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    /// `done` goes from 0 to 1. Any thread may call it.
    void update(std::size_t part, double done);

private:
    void keep_showing();

    std::string activity_;
    std::vector<double> parts_;
    bool finished_ = false;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::thread painter_;
};

/// "simulating ####................ 20%, 12 s left"
std::string progress_line(std::string_view activity, double done, Seconds elapsed);

}  // namespace warpcost::report
