#include <iostream>
#include <warpcost/warpcost.hpp>

int main() {
    warpcost::Query query;
    query.formula = "out[i] = in[2*i]";
    query.grid = {64};
    const warpcost::SiteCost load = warpcost::predict(query).at(0).sites.at(0);
    std::cout << load.buffer << ": " << load.transactions / load.requests << " sectors\n";
}
