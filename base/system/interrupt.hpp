#pragma once

#include <functional>
#include <list>

namespace warpcost {

/// Undoes something if the program calls clean_up_after_interrupt while this object lives.
/// The newest is undone first.
class UndoOnInterrupt {
public:
    using Undo = std::function<void(int signal)>;

    /// No interruption can come between `action` and the promise to undo it.
    UndoOnInterrupt(const std::function<void()>& action, Undo undo);
    ~UndoOnInterrupt();
    UndoOnInterrupt(const UndoOnInterrupt&) = delete;
    UndoOnInterrupt& operator=(const UndoOnInterrupt&) = delete;

private:
    std::list<Undo>::iterator entry_;
};

}  // namespace warpcost
