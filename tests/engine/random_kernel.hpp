#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <random>
#include <span>
#include <string>

namespace warpcost::engine_test {

/// A seeded kernel of arithmetic, gathers, branches, loops, breaks and returns. It exists twice: as
/// PTX for ptx_launch, and as plain C++ for one thread, which shares nothing with the interpreter.
class RandomKernel {
public:
    static constexpr std::uint32_t table_words = 4096;

    struct Thread {
        std::array<std::uint32_t, 6> values{};
        std::span<const std::uint32_t> table;
        unsigned loads = 0;
        bool breaks = false;
        bool returned = false;  ///< Then it stores nothing.
    };

    explicit RandomKernel(unsigned seed);

    const std::string& ptx() const { return ptx_; }

    /// Unless it has returned, the thread stores its values[0] to its own element of `out`.
    Thread run(std::uint32_t number, std::span<const std::uint32_t> table) const;

private:
    using Action = std::function<void(Thread&)>;
    using Test = std::function<bool(const Thread&)>;

    unsigned below(unsigned bound) { return random_() % bound; }
    Action sequence(unsigned depth, const std::string& loop_end);
    Action statement(unsigned depth, const std::string& loop_end);
    Action arithmetic();
    Action gather();
    Action branch(unsigned depth, const std::string& loop_end);
    Action loop(unsigned depth);
    Test jump_if(const std::string& label);

    std::mt19937 random_;
    std::string ptx_;
    unsigned labels_ = 0;
    Action body_;
};

}  // namespace warpcost::engine_test
