#include <iostream>
#include <vector>
#include <warpcost/session.hpp>

int main() {
    using namespace warpcost;
    std::vector<int> index(32);
    for (int i = 0; i < 32; ++i) index[i] = 8 * i;

    const Input input{.kind = Input::Kind::formula,
                      .value = "out[i] = in[index[i]]",
                      .grid = Dim3{1},
                      .block = Dim3{32},
                      .values = {{"index", ArrayView{index.data(), ElementType::i32, {32}}}}};
    const Report report = Session().predict({input}, {.gpus = {"t4"}});
    for (const Failure& failure : report.failures) std::cerr << failure.error << '\n';
    for (const Result& result : report.results)
        std::cout << result.counter("load_sectors") << " sectors\n";
}
