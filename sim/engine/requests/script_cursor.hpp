#pragma once

#include <memory>
#include <vector>

#include "sim/engine/requests/far_request.hpp"

namespace warpcost {

/// Requests that wait for their beats.
struct HeldRequests {
    struct Held {
        FarRequest request;
        std::size_t first_line = 0;
        std::size_t atomic = 0;
    };

    std::vector<Held> by_beat;
    std::vector<LineUse> lines;
    std::vector<Request> atomics;
    unsigned count = 0;
};

/// Most warps hold requests only for a moment, so they share a few places that stay in the
/// processor's caches.
using SpareHolders = std::vector<std::unique_ptr<HeldRequests>>;

/// One warp's way through a Script. The interpreter makes the requests in the order of the PTX;
/// they are held here until their beats come.
class ScriptCursor {
public:
    std::uint32_t script() const { return script_; }
    bool has_started() const { return share_ > 0; }

    bool can_hold(std::uint32_t script, std::uint32_t beat) const {
        return script_ == nowhere ||
               (script_ == script && (!held_ || held_->by_beat[beat].request.step == nullptr));
    }

    void hold(const FarRequest& request, std::uint32_t beat, const Program& program,
              SpareHolders& spares) {
        script_ = request.step->script;
        if (!held_) borrow(program.scripts[script_].beats.size(), spares);
        HeldRequests& held = *held_;
        held.by_beat[beat] = {request, held.lines.size(), held.atomics.size()};
        held.lines.insert(held.lines.end(), request.pattern.lines.begin(),
                          request.pattern.lines.end());
        if (request.addresses != nullptr) held.atomics.push_back(*request.addresses);
        ++held.count;
    }

    /// `turns` have been made of those that the script stands for.
    void start(std::uint32_t script, unsigned turns, const Program& program) {
        script_ = script;
        share_ = static_cast<float>(turns) / static_cast<float>(program.scripts[script].turns);
    }

    /// Calls `issue(request, scoreboard)` and `pass(cycles, awaited)` beat by beat, until the end
    /// or until `pass` returns false. Returns whether it reached the end.
    template <class Issue, class Pass>
    bool follow(const Program& program, SpareHolders& spares, Issue issue, Pass pass) {
        const std::vector<Beat>& beats = program.scripts[script_].beats;
        while (next_ < beats.size()) {
            const Beat& beat = beats[next_];
            if (FarRequest* request = take(next_++)) {
                issue(*request, beat.scoreboard);
                request->step = nullptr;
                if (--held_->count == 0) spares.push_back(std::move(held_));
            }
            if (!pass(beat.cycles * share_, beat.awaited)) return false;
        }
        script_ = nowhere;
        next_ = 0;
        share_ = 0;
        return true;
    }

private:
    void borrow(std::size_t beats, SpareHolders& spares) {
        if (spares.empty()) spares.push_back(std::make_unique<HeldRequests>());
        held_ = std::move(spares.back());
        spares.pop_back();
        if (held_->by_beat.size() < beats) held_->by_beat.resize(beats);
        held_->lines.clear();
        held_->atomics.clear();
    }

    FarRequest* take(std::uint32_t beat) {
        if (!held_) return nullptr;
        HeldRequests::Held& held = held_->by_beat[beat];
        FarRequest& request = held.request;
        if (request.step == nullptr) return nullptr;
        request.pattern.lines = {&held_->lines[held.first_line], request.pattern.lines.size()};
        if (request.addresses != nullptr) request.addresses = &held_->atomics[held.atomic];
        return &request;
    }

    std::uint32_t script_ = nowhere;
    std::uint32_t next_ = 0;
    float share_ = 0;
    std::unique_ptr<HeldRequests> held_;  ///< Null while there are none.
};

}  // namespace warpcost
