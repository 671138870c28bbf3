#include "base/threads/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <utility>

namespace warpcost {
namespace {

thread_local std::chrono::steady_clock::duration in_rounds{};

/// Waits for `value` to leave `old`: briefly by yielding, as a sleep costs more than most rounds.
template <class T>
void await_change(const std::atomic<T>& value, T old) {
    constexpr int patience = 200;
    for (int tries = 0; tries < patience && value.load() == old; ++tries) std::this_thread::yield();
    value.wait(old);
}

}  // namespace

unsigned available_threads() {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    return std::max(1U, std::thread::hardware_concurrency());
}

ThreadPool::ThreadPool(unsigned threads) : size_(std::max(1U, threads)) {}

ThreadPool::~ThreadPool() {
    closing_ = true;
    ++round_;
    round_.notify_all();
}

void ThreadPool::run(std::size_t count, const Task& task) {
    while (threads_.size() + 1 < std::min<std::size_t>(size_, count)) {
        threads_.emplace_back([this, worker = threads_.size() + 1] { serve(worker); });
    }
    const auto start = std::chrono::steady_clock::now() - in_rounds;
    task_ = &task;
    count_ = count;
    failed_index_ = count;
    unfinished_ = count;
    unclaimed_ = static_cast<std::ptrdiff_t>(count);
    if (count > 1) {
        ++round_;
        round_.notify_all();
    }
    take_tasks(0);
    while (const std::size_t left = unfinished_) await_change(unfinished_, left);
    if (count > 1 && size_ > 1) in_rounds = std::chrono::steady_clock::now() - start;
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

std::chrono::duration<double> ThreadPool::time_in_rounds() { return in_rounds; }

void ThreadPool::serve(unsigned worker) {
    for (unsigned seen = round_; !closing_; seen = round_) {
        take_tasks(worker);
        await_change(round_, seen);
    }
}

void ThreadPool::take_tasks(unsigned worker) {
    // Counting down lets a late worker claim safely, whichever round it wakes in.
    for (std::ptrdiff_t left = unclaimed_--; left > 0; left = unclaimed_--) {
        const std::size_t index = count_ - static_cast<std::size_t>(left);
        try {
            if (index < failed_index_) (*task_)(index, worker);
        } catch (...) {
            const std::lock_guard lock(failure_lock_);
            if (index < failed_index_) {
                failed_index_ = index;
                failure_ = std::current_exception();
            }
        }
        if (--unfinished_ == 0) unfinished_.notify_all();
    }
}

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& task) {
    ThreadPool(threads).run(count, [&](std::size_t index, unsigned) { task(index); });
}

}  // namespace warpcost
