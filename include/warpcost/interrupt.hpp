#pragma once

// The library handles no signal. A program that lets one end it can call these first, and then
// leaves no temporary file and no child process behind.

namespace warpcost {

/// From now on the library's calls wait, and do not report that their tools were stopped.
/// Safe in a signal handler.
void announce_interrupt() noexcept;

/// Stops the library's child processes and removes its temporary files. Call it from a thread of
/// your own, and then end the process.
void clean_up_after_interrupt(int signal);

}  // namespace warpcost
