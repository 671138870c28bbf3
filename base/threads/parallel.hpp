#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warpcost {

/// The processors that this process may use.
unsigned available_threads();

/// Threads that share numbered tasks with their caller. They stay alert between rounds, since a
/// simulation has thousands of rounds of well under a millisecond.
class ThreadPool {
public:
    /// `worker` is below size(), and no two tasks have the same one at once.
    using Task = std::function<void(std::size_t index, unsigned worker)>;

    explicit ThreadPool(unsigned threads);
    ~ThreadPool();
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    unsigned size() const { return size_; }

    /// Starts the tasks in order and waits for them. If any throw, the later ones may be left out,
    /// and the exception of the lowest index is thrown again here.
    void run(std::size_t count, const Task& task);

    /// How long the calling thread has been in rounds that it shared, with any pool. The rest of
    /// its time is serial.
    static std::chrono::duration<double> time_in_rounds();

private:
    void serve(unsigned worker);
    void take_tasks(unsigned worker);

    unsigned size_;
    const Task* task_ = nullptr;
    std::atomic<std::ptrdiff_t> unclaimed_ = 0;
    std::atomic<std::size_t> unfinished_ = 0;
    std::size_t count_ = 0;
    std::atomic<unsigned> round_ = 0;
    std::atomic<bool> closing_ = false;
    std::mutex failure_lock_;
    std::exception_ptr failure_;
    std::atomic<std::size_t> failed_index_ = 0;
    std::vector<std::jthread> threads_;
};

/// One round of a ThreadPool.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& task);

}  // namespace warpcost
