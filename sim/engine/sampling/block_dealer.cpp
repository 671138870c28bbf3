#include "sim/engine/sampling/block_dealer.hpp"

#include <algorithm>

namespace warpcost {

BlockDealer::BlockDealer(const SamplePlan& plan, Dim3 grid, Count wave)
    : plan_(plan),
      grid_(grid),
      blocks_(grid.volume()),
      wave_(wave),
      planned_(plan.most_blocks),
      in_head_(plan.samples_blocks(blocks_)) {}

bool BlockDealer::head_is_done(double filled) const {
    constexpr double full = 1.25;
    constexpr double next_to_nothing = 0.125;
    if (dealt_ < wave_) return false;
    if (filled >= full || dealt_ >= plan_.longest_head) return true;
    // What L2 has seen lags behind, by about the blocks that are resident or waiting.
    const double in_the_end =
        filled * static_cast<double>(blocks_) / static_cast<double>(dealt_ - wave_ + 1);
    return dealt_ >= plan_.longest_head / 6 && in_the_end < next_to_nothing;
}

std::optional<Ticket> BlockDealer::next(double filled) {
    if (in_head_ && head_is_done(filled)) {
        in_head_ = false;
        plan_windows();
    }
    if (is_done()) return {};
    ++dealt_;
    if (runs_.empty()) return Ticket{cursor_++};
    Run& run = runs_.back();
    const Ticket ticket{run.first++, run.weight};
    if (run.first == run.end) runs_.pop_back();
    return ticket;
}

/// A window that is shorter than a row of the grid starts at another column each time.
Count BlockDealer::window_start(Count stratum_first, Count slack, Count length,
                                Count number) const {
    const Count row = grid_.x;
    const double fraction = golden_fraction(number + 1);
    if (length % row == 0) return stratum_first + slack / 2;
    if (slack < 2 * row)
        return stratum_first + static_cast<Count>(fraction * static_cast<double>(slack));
    return (stratum_first + slack / 2) / row * row +
           static_cast<Count>(fraction * static_cast<double>(row));
}

void BlockDealer::plan_windows() {
    constexpr Count uneven_windows = 256;
    constexpr Count even_windows = 2;
    const Count head = dealt_;
    const Count end = blocks_ - std::min(wave_, blocks_ - cursor_);
    Count sample = std::max({wave_, plan_.most_blocks / 2,
                             plan_.most_blocks - std::min(plan_.most_blocks, head + wave_)});
    if (!plan_.uneven) sample = std::min(sample, 4 * head);  // Nothing changes once L2 is full.
    const Count windows = plan_.uneven ? std::min(uneven_windows, sample)
                                       : std::clamp<Count>(sample / (2 * wave_), 1, even_windows);
    const Count warm_up = plan_.uneven || sample < 2 * wave_ ? 0 : sample / windows / 2;
    Count length = sample / windows - warm_up;
    // Whole rows or planes have their true share of the grid's edges.
    const Count plane = Count{grid_.x} * grid_.y;
    length -= length >= plane ? length % plane : length >= grid_.x ? length % grid_.x : 0;

    Count simulated_until = cursor_;
    for (Count number = 0; end - cursor_ >= length; ++number) {
        const Count weight = std::max<Count>(
            1, (end - cursor_) / (number < windows ? windows - number : 1) / length);
        const Count first = window_start(cursor_, (weight - 1) * length, length, number);
        const Count warm_from = std::max(simulated_until, first - std::min(first, warm_up));
        if (warm_from < first) runs_.push_back({warm_from, first, 0});
        runs_.push_back({first, simulated_until = first + length, weight});
        cursor_ += weight * length;
    }
    if (const Count warm_from = std::max(simulated_until, cursor_ - std::min(cursor_, warm_up / 2));
        warm_from < cursor_)
        runs_.push_back({warm_from, cursor_, 0});
    planned_ = head + blocks_ - cursor_;
    for (const Run& run : runs_) planned_ += run.end - run.first;
    std::ranges::reverse(runs_);
}

}  // namespace warpcost
