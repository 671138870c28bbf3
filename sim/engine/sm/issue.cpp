// The events that most kernels have few of.

#include "sim/engine/sm/issue.hpp"

namespace warpcost::sim {

bool Sm::Issue::take_rare(const Event& event) {
    switch (event.kind) {
        case Event::Kind::await_shared:
            sm_.stall(warp_, warp_.banks_done, Stall::short_scoreboard);
            break;
        case Event::Kind::background:
            sm_.unit_.use_banks(warp_.now, timing_.shared_wavefront * event.detail, warp_.weight);
            break;
        case Event::Kind::factors:
            sm_.unit_.read_factors(warp_.now, timing_.shared_wavefront * event.detail,
                                   warp_.weight);
            break;
        case Event::Kind::remote: return use_shared_memory(event);
        case Event::Kind::swap: return swap(event);
        case Event::Kind::constant: return read_constants(event);
        case Event::Kind::commit_copies: asynchronous().commit_copies(); break;
        case Event::Kind::await_copies: return await(asynchronous().await_copies(event.amount));
        case Event::Kind::start_product: start_product(event.amount); break;
        case Event::Kind::commit_products: asynchronous().commit_products(); break;
        case Event::Kind::await_products:
            sm_.stall(warp_, asynchronous().await_products(event.amount), Stall::gmma);
            break;
        case Event::Kind::flush_bulk:
            for (const std::uint8_t number : {event.scoreboard, event.operand_scoreboard}) {
                if (Completion* read = scoreboard(number, no_site, Stall::long_scoreboard))
                    read->include(
                        later(warp_.now, later(sm_.unit_.copy_engine_free(), sm_.port().free())) +
                        timing_.bulk_latency);
            }
            break;
        case Event::Kind::fence: fence(static_cast<FenceScope>(event.amount)); break;
        case Event::Kind::cluster_arrive:
            ++warp_.cluster_arrivals;
            cluster_barrier() = later(cluster_barrier(), later(warp_.now, warp_.banks_done) +
                                                             timing_.cluster_barrier_latency);
            break;
        case Event::Kind::loop_weight:
            warp_.note_skipped_time();
            warp_.loop_weight = event.amount;
            warp_.weight = static_cast<double>(warp_.block->assignment.weight * event.amount);
            break;
        case Event::Kind::barrier: {
            const Cycles work = timing_.barrier_instruction;
            activity_.barriers += work * warp_.weight;
            sm_.unit_.use_banks(warp_.now, timing_.shared_wavefront, warp_.weight);
            // It need not wait for the warp's accesses, as later ones cannot overtake them.
            sm_.stall(warp_, sm_.barriers_.serve(warp_.now, work) + work, Stall::barrier);
            sm_.stop(slot_, Stall::barrier);
            return false;
        }
        case Event::Kind::sleep:
            sm_.stop(slot_, event.detail != 0 ? Stall::barrier : Stall::long_scoreboard);
            return false;
        case Event::Kind::finish:
            if (warp_.drained > warp_.now) {
                sm_.stall(warp_, warp_.drained, Stall::drain);
                --warp_.next;
                break;
            }
            sm_.finish(slot_);
            return false;
        default: return use_mbarrier(event);
    }
    return true;
}

std::span<const std::uint16_t> Sm::Issue::numbers_of(const Event& event) const {
    const std::uint16_t* const count = &warp_.trace->numbers[event.amount];
    return {count + 1, *count};
}

/// The interpreter lets each lane succeed in its turn. One fails here if another warp has swapped
/// its word since this one has read it, and the loop then reads and swaps once more.
bool Sm::Issue::swap(const Event& event) {
    const Cycles read = warp_.banks_done;
    if (!use_shared_memory(event)) return false;
    const std::span<const std::uint16_t> words = numbers_of(event);
    constexpr std::size_t remembered = 257;
    std::vector<Swap>& swaps = warp_.block->swaps;
    swaps.resize(remembered);
    if (warp_.unswapped.none()) warp_.unswapped = LaneMask::lowest(words.size());
    for (const unsigned k : LaneMask{warp_.unswapped}) {
        Swap& latest = swaps[words[k] % remembered];
        if (latest.word == words[k] && latest.time > read) continue;
        latest = {words[k], warp_.banks_done};
        warp_.unswapped &= ~LaneMask::only(k);
    }
    if (warp_.unswapped.none()) return true;
    --warp_.next;
    // The next read takes the wavefront that a write would have. The loop's other instructions
    // take about as long as an access.
    sm_.stall(warp_, warp_.banks_done + 2 * timing_.shared_latency, Stall::short_scoreboard,
              event.site);
    warp_.banks_done = later(warp_.now, sm_.unit_.banks_free());
    sm_.stall(warp_, warp_.banks_done + timing_.shared_latency, Stall::short_scoreboard,
              event.site);
    return true;
}

bool Sm::Issue::read_constants(const Event& event) {
    const std::span<const std::uint16_t> lines = numbers_of(event);
    if (event.scoreboard == no_scoreboard) {
        const unsigned passes = event.detail > 1 ? event.detail : 0;
        sm_.stall(warp_, sm_.constants_.read(warp_.now, passes, lines, warp_.weight).end,
                  Stall::imc_miss, event.site);
        return true;
    }
    InstructionQueue& queue = warp_.sub_core->shared;
    if (!enter(queue)) return false;
    const auto [start, end] = sm_.constants_.read(warp_.now, event.detail, lines, warp_.weight);
    activity_.shared.add(end - start + timing_.l1_latency, start - warp_.now, warp_.weight);
    scoreboard(event.scoreboard, event.site, Stall::short_scoreboard)
        ->include(end + timing_.l1_latency);
    leave(queue, event, start, Stall::short_scoreboard);
    return true;
}

/// Its factors have been read by the events before it.
void Sm::Issue::start_product(Count products) {
    const Cycles work(static_cast<double>(products * sm_.sub_cores_.size()) /
                      timing_.warpgroup_rate);
    activity_.products += work * warp_.weight;
    const Cycles end = warp_.sub_core->warpgroup_products.serve(warp_.now, work) + work;
    asynchronous().add_product(later(end, sm_.unit_.factors_read()) + timing_.product_latency);
}

void Sm::Issue::fence(FenceScope scope) {
    if (scope == FenceScope::cluster) sm_.stall(warp_, cluster_barrier(), Stall::barrier);
    if (scope == FenceScope::block) sm_.stall(warp_, warp_.drained, Stall::membar);
    if (scope != FenceScope::device) return;
    // First the stores have to reach L2, and then the fence makes a round trip to every slice. An
    // SM has one such trip on its way, and the fences that come meanwhile share the next.
    Port& port = sm_.port();
    port.flush_writes(warp_.now);
    const Cycles stored =
        later(warp_.now, later(port.free(), port.accepted())) + timing_.l2_latency / 2;
    if (stored > sm_.fence_start_)
        sm_.fence_start_ = sm_.fences_.serve(stored, timing_.far_l2_latency + port.latest_wait());
    sm_.stall(warp_, sm_.fences_.free, Stall::membar);
}

/// A phase ends no sooner than its arrivals, and than the copies that it counts.
bool Sm::Issue::use_mbarrier(const Event& event) {
    BlockSlot& holder = sm_.in_peer(event.detail, *warp_.block);
    Phases& phases = holder.mbarriers[event.amount];
    if (event.kind == Event::Kind::mbarrier_wait) return await(phases.by_parity[1 - phases.parity]);
    if (event.kind == Event::Kind::mbarrier_phase) {
        phases.parity = 1 - phases.parity;
        return true;
    }
    Completion& current = phases.by_parity[phases.parity];
    current.include(later(warp_.now, warp_.banks_done) +
                    (&holder == warp_.block ? Cycles{} : timing_.remote_latency / 2));
    if (event.kind == Event::Kind::mbarrier_signal)
        asynchronous().forward_copies(sm_.port(), current);
    return true;
}

/// A warp can be at most one phase ahead of another.
Cycles& Sm::Issue::cluster_barrier() {
    return sm_.in_peer(0, *warp_.block).cluster_barrier[warp_.cluster_arrivals % 2];
}

}  // namespace warpcost::sim
