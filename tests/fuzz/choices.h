#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <span>

// Each fuzz target defines this. libFuzzer calls it, or else seeded_main.cpp.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace tessera::fuzz {

// Reads a fuzzer's input as decisions, a byte for each. Past its end every decision is the first option.
class Choices {
public:
    explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}

    bool exhausted() const { return bytes_.empty(); }

    int below(size_t count) {
        if (bytes_.empty()) return 0;
        const uint8_t byte = bytes_.front();
        bytes_ = bytes_.subspan(1);
        return static_cast<int>(byte % count);
    }

    bool oneIn(int count) { return below(count) == count - 1; }

    template <typename List>
    auto from(const List& options) {
        return std::data(options)[below(std::size(options))];
    }

    template <typename T>
    T from(std::initializer_list<T> options) {
        return options.begin()[below(options.size())];
    }

private:
    std::span<const uint8_t> bytes_;
};

}  // namespace tessera::fuzz
