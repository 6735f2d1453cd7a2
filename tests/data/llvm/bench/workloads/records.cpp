// Builds, prints and parses records with nlohmann-json, and catches its errors.
#include <cstdio>
#include <nlohmann/json.hpp>

int main() {
    nlohmann::json records;
    for (int i = 0; i < 500; i++)
        records.push_back({{"name", "item " + std::to_string(i)}, {"tags", {i, i / 7.0, true}}});
    const std::string text = records.dump(1);
    int errors = 0;
    for (size_t length = 1; length < 100; length += 10) {
        try {
            errors -= nlohmann::json::parse(text.substr(0, length)).is_array();
        } catch (const nlohmann::json::parse_error &) {
            errors++;
        }
    }
    std::printf("%zu %d\n", text.size(), errors);
    return nlohmann::json::parse(text) != records;
}
