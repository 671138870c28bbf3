#include "warpcost/counters.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "tests/cli/program.hpp"

using namespace warpcost;

TEST_CASE("the schema and a report have exactly the counters of the table") {
    std::set<std::string> table;
    for (const CounterDefinition& counter : counting::table) table.insert(counter.name);
    const auto keys_of = [](const nlohmann::json& object) {
        std::set<std::string> keys;
        for (const auto& item : object.items()) keys.insert(item.key());
        return keys;
    };
    const auto schema =
        nlohmann::json::parse(read_file(WARPCOST_SOURCE_DIR "/schemas/report.schema.json"));
    CHECK(keys_of(schema["$defs"]["result"]["properties"]["counters"]["properties"]) == table);
    CHECK(keys_of(report_of("warpcost -e 'a[i]'" + one_warp).results.at(0).counters) == table);
}
