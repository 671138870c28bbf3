#include "base/system/interrupt.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

namespace warpcost {
namespace {

/// A signal handler may do almost nothing, so it only wakes a thread that cleans up.
class Janitor {
public:
    std::mutex mutex;
    std::list<UndoOnInterrupt::Undo> pending;
    static inline std::atomic<int> caught = 0;

    static Janitor& instance() {
        static auto* const janitor = new Janitor;  // Its thread outlives static destructors.
        return *janitor;
    }

private:
    static inline sem_t wake_up;
    static inline pid_t owner = 0;

    Janitor() {
        owner = getpid();
        sem_init(&wake_up, 0, 0);
        std::thread([this] { clean_up_when_woken(); }).detach();
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            struct sigaction action {};
            if (sigaction(signal, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) continue;
            action.sa_handler = on_signal;
            action.sa_flags = SA_RESTART;
            sigaction(signal, &action, nullptr);
        }
    }

    static void die_of(int signal) {
        std::signal(signal, SIG_DFL);
        kill(getpid(), signal);
    }

    static void on_signal(int signal) {
        const bool forked = getpid() != owner;
        if (forked || caught.exchange(signal) != 0) return die_of(signal);
        sem_post(&wake_up);
    }

    void clean_up_when_woken() {
        while (sem_wait(&wake_up) != 0) continue;
        mutex.lock();
        for (const auto& undo : pending) undo(caught);
        die_of(caught);
    }
};

}  // namespace

UndoOnInterrupt::UndoOnInterrupt(const std::function<void()>& action, Undo undo) {
    Janitor& janitor = Janitor::instance();
    const std::scoped_lock lock(janitor.mutex);
    action();
    entry_ = janitor.pending.insert(janitor.pending.begin(), std::move(undo));
}

UndoOnInterrupt::~UndoOnInterrupt() {
    // Going on would report the interrupted work as a failure.
    while (Janitor::caught != 0) pause();
    Janitor& janitor = Janitor::instance();
    const std::scoped_lock lock(janitor.mutex);
    janitor.pending.erase(entry_);
}

}  // namespace warpcost
