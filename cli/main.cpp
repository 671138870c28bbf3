#include <semaphore.h>
#include <unistd.h>
#include <warpcost/interrupt.hpp>

#include <atomic>
#include <csignal>
#include <string>
#include <thread>
#include <vector>

#include "application.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace {

std::atomic<int> caught = 0;
sem_t wake_up;
pid_t owner = 0;

void die_of(int signal) {
    std::signal(signal, SIG_DFL);
    kill(getpid(), signal);
}

/// A handler may do almost nothing, so it only wakes the thread that cleans up. A second signal,
/// or one in a forked child, ends the process at once.
void on_interrupt(int signal) {
    if (getpid() != owner || caught.exchange(signal) != 0) return die_of(signal);
    warpcost::announce_interrupt();
    sem_post(&wake_up);
}

void handle_interrupts() {
    owner = getpid();
    sem_init(&wake_up, 0, 0);
    std::thread([] {
        while (sem_wait(&wake_up) != 0) continue;
        warpcost::clean_up_after_interrupt(caught);
        die_of(caught);
    }).detach();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        // One that is ignored, as under nohup, stays so.
        if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
    }
}

}  // namespace

int main(int count, char** words) {
#ifdef __GLIBC__
    // Each arena reserves 64 MiB, which on a large machine would use up a limited address space.
    mallopt(M_ARENA_MAX, 8);
#endif
    handle_interrupts();
    // A write beyond `ulimit -f` then fails as on a full disk. Unlike SIG_IGN, this is not
    // inherited.
    std::signal(SIGXFSZ, [](int) {});
    return warpcost::cli::run_application(std::vector<std::string>(words + 1, words + count));
}
