#include "base/system/interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <mutex>

#include "warpcost/interrupt.hpp"

namespace warpcost {
namespace {

std::atomic<bool> is_interrupted = false;
std::mutex undo_mutex;

/// Never destroyed: a signal may come while the program exits.
std::list<UndoOnInterrupt::Undo>& pending_undos() {
    static auto* const undos = new std::list<UndoOnInterrupt::Undo>;
    return *undos;
}

}  // namespace

void announce_interrupt() noexcept { is_interrupted = true; }

void clean_up_after_interrupt(int signal) {
    undo_mutex.lock();  // For good, so that nothing more is started.
    for (const auto& undo : pending_undos()) undo(signal);
}

UndoOnInterrupt::UndoOnInterrupt(const std::function<void()>& action, Undo undo) {
    const std::scoped_lock lock(undo_mutex);
    action();
    entry_ = pending_undos().insert(pending_undos().begin(), std::move(undo));
}

UndoOnInterrupt::~UndoOnInterrupt() {
    while (is_interrupted) pause();
    const std::scoped_lock lock(undo_mutex);
    pending_undos().erase(entry_);
}

}  // namespace warpcost
