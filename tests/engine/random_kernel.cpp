#include "tests/engine/random_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

namespace warpcost::engine_test {
namespace {

using Word = std::uint32_t;
constexpr unsigned variables = 6;

std::string variable(unsigned index) { return fmt::format("%r{}", 10 + index); }

}  // namespace

RandomKernel::RandomKernel(unsigned seed) : random_(seed) {
    for (unsigned k = 0; k < variables; ++k)
        ptx_ += fmt::format("mad.lo.u32 {}, %i, {}, {};\n", variable(k), k % 3, k);
    body_ = sequence(0, "");
    ptx_ += "st.global.u32 [%pout], %r10;\nEND:";
}

RandomKernel::Thread RandomKernel::run(Word number, std::span<const Word> table) const {
    Thread thread{.table = table};
    for (unsigned k = 0; k < variables; ++k) thread.values[k] = number * (k % 3) + k;
    body_(thread);
    return thread;
}

RandomKernel::Action RandomKernel::sequence(unsigned depth, const std::string& loop_end) {
    std::vector<Action> actions;
    for (unsigned left = depth == 0 ? 12 : 1 + below(4); left > 0; --left)
        actions.push_back(statement(depth, loop_end));
    return [actions](Thread& thread) {
        for (const Action& action : actions) {
            if (!thread.breaks && !thread.returned) action(thread);
        }
    };
}

RandomKernel::Action RandomKernel::statement(unsigned depth, const std::string& loop_end) {
    const unsigned choice = below(depth < 3 ? 16 : 11);
    if (choice < 7) return arithmetic();
    if (choice < 10) return gather();
    if (choice == 10 && !loop_end.empty())
        return [test = jump_if(loop_end)](Thread& thread) { thread.breaks = test(thread); };
    if (choice == 10)
        return [test = jump_if("END")](Thread& thread) { thread.returned = test(thread); };
    return choice < 14 ? branch(depth + 1, loop_end) : loop(depth + 1);
}

RandomKernel::Action RandomKernel::arithmetic() {
    using Operator = std::pair<const char*, Word (*)(Word, Word)>;
    static const std::array<Operator, 8> operators{{
        {"add.u32", [](Word a, Word b) { return a + b; }},
        {"sub.u32", [](Word a, Word b) { return a - b; }},
        {"mul.lo.u32", [](Word a, Word b) { return a * b; }},
        {"and.b32", [](Word a, Word b) { return a & b; }},
        {"or.b32", [](Word a, Word b) { return a | b; }},
        {"shl.b32", [](Word a, Word b) { return b < 32 ? a << b : 0; }},
        {"shr.u32", [](Word a, Word b) { return b < 32 ? a >> b : 0; }},
        {"min.u32", [](Word a, Word b) { return std::min(a, b); }},
    }};
    const Operator& chosen = operators[below(operators.size())];
    const unsigned to = below(variables);
    const unsigned a = below(variables);
    const unsigned b = below(2 * variables);
    const Word constant = below(8) == 0 ? ~below(40) : below(34);
    ptx_ += fmt::format("{} {}, {}, {};\n", chosen.first, variable(to), variable(a),
                        b < variables ? variable(b) : std::to_string(constant));
    return [=](Thread& thread) {
        thread.values[to] =
            chosen.second(thread.values[a], b < variables ? thread.values[b] : constant);
    };
}

RandomKernel::Action RandomKernel::gather() {
    const unsigned to = below(variables);
    const unsigned index = below(variables);
    ptx_ += fmt::format(
        "and.b32 %r3, {}, {}; mad.wide.u32 %rd3, %r3, 4, %in; ld.volatile.global.u32 %r4, [%rd3]; "
        "add.u32 {}, %r4, 1;\n",
        variable(index), table_words - 1, variable(to));
    return [=](Thread& thread) {
        thread.values[to] = thread.table[thread.values[index] % table_words] + 1;
        ++thread.loads;
    };
}

RandomKernel::Test RandomKernel::jump_if(const std::string& label) {
    const unsigned tested = below(variables);
    const Word mask = (2U << below(8)) - 1;
    const Word bound = 1 + below(mask) / 2;
    ptx_ += fmt::format("and.b32 %r3, {}, {}; setp.lt.u32 %p{}, %r3, {}; @%p{} bra {};\n",
                        variable(tested), mask, labels_ % 64, bound, labels_ % 64, label);
    return [=](const Thread& thread) { return (thread.values[tested] & mask) < bound; };
}

RandomKernel::Action RandomKernel::branch(unsigned depth, const std::string& loop_end) {
    const unsigned label = ++labels_;
    const Test test = jump_if(fmt::format("ELSE{}", label));
    const Action unless = sequence(depth, loop_end);
    ptx_ += fmt::format("bra JOIN{0};\nELSE{0}:\n", label);
    const Action taken = sequence(depth, loop_end);
    ptx_ += fmt::format("JOIN{}:\n", label);
    return [=](Thread& thread) { (test(thread) ? taken : unless)(thread); };
}

RandomKernel::Action RandomKernel::loop(unsigned depth) {
    const unsigned label = ++labels_;
    const unsigned length = below(variables);
    ptx_ += fmt::format("and.b32 %r{}, {}, 3;\nTOP{}:\n", 20 + depth, variable(length), label);
    const Action body = sequence(depth, fmt::format("DONE{}", label));
    ptx_ += fmt::format(
        "sub.s32 %r{0}, %r{0}, 1; setp.ge.s32 %p0, %r{0}, 0; @%p0 bra TOP{1};\nDONE{1}:\n",
        20 + depth, label);
    return [=](Thread& thread) {
        for (Word turns = thread.values[length] % 4 + 1;
             turns > 0 && !thread.breaks && !thread.returned; --turns)
            body(thread);
        thread.breaks = false;
    };
}

}  // namespace warpcost::engine_test
