#pragma once

#include <vector>

#include "sim/engine/sm/far_request.hpp"

namespace warpcost {

/// One warp's way through a Script. The interpreter makes the requests in the order of the PTX;
/// they are held here until their beats come.
class Replay {
public:
    std::uint32_t script() const { return script_; }
    bool is_playing() const { return share_ > 0; }

    bool can_hold(std::uint32_t script, std::uint32_t beat) const {
        return script_ == nowhere || (script_ == script && held_[beat].request.step == nullptr);
    }

    void hold(const FarRequest& request, std::uint32_t beat, const Program& program) {
        open(request.step->script, program);
        held_[beat] = {request, lines_.size(), atomics_.size()};
        lines_.insert(lines_.end(), request.pattern.lines.begin(), request.pattern.lines.end());
        if (request.addresses != nullptr) atomics_.push_back(*request.addresses);
    }

    /// `turns` have been made of those that the script stands for.
    void start(std::uint32_t script, unsigned turns, const Program& program) {
        open(script, program);
        share_ = static_cast<float>(turns) / static_cast<float>(program.scripts[script].turns);
    }

    /// Calls `issue(request, scoreboard)` and `pass(cycles, awaited)` beat by beat, until the end
    /// or until `pass` returns false. Returns whether it reached the end.
    template <class Issue, class Pass>
    bool play(const Program& program, Issue issue, Pass pass) {
        const std::vector<Beat>& beats = program.scripts[script_].beats;
        while (next_ < beats.size()) {
            Held& held = held_[next_];
            const Beat& beat = beats[next_++];
            if (FarRequest& request = held.request; request.step != nullptr) {
                request.pattern.lines = {&lines_[held.first_line], request.pattern.lines.size()};
                if (request.addresses != nullptr) request.addresses = &atomics_[held.atomic];
                issue(request, beat.scoreboard);
                request.step = nullptr;
            }
            if (!pass(beat.cycles * share_, beat.awaited)) return false;
        }
        script_ = nowhere;
        next_ = 0;
        share_ = 0;
        lines_.clear();
        atomics_.clear();
        return true;
    }

private:
    struct Held {
        FarRequest request;
        std::size_t first_line = 0;
        std::size_t atomic = 0;
    };

    void open(std::uint32_t script, const Program& program) {
        if (script_ == script) return;
        script_ = script;
        const std::size_t beats = program.scripts[script].beats.size();
        if (held_.size() < beats) held_.resize(beats);
    }

    std::uint32_t script_ = nowhere;
    std::uint32_t next_ = 0;
    float share_ = 0;
    std::vector<Held> held_;  ///< By beat.
    std::vector<LineUse> lines_;
    std::vector<Request> atomics_;
};

}  // namespace warpcost
