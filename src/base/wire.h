// Turns records into bytes and back, between two processes of one build. A record is trivially copyable, or a
// string, a vector or a struct whose fields() ties together other records.
#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace tessera::wire {

// Calls archive.bytes() on each part of `value` in turn, and archive.length() before a string or a vector.
template <typename Archive, typename T>
void visit(Archive& archive, T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        archive.bytes(&value, sizeof value);
    } else if constexpr (requires { value.fields(); }) {
        std::apply([&](auto&... fields) { (wire::visit(archive, fields), ...); }, value.fields());
    } else {
        archive.length(value);
        using Element = typename T::value_type;
        if constexpr (std::is_trivially_copyable_v<Element>) {
            if (!value.empty()) archive.bytes(value.data(), value.size() * sizeof(Element));
        } else {
            for (Element& element : value) wire::visit(archive, element);
        }
    }
}

struct Writer {
    void bytes(const void* data, size_t size) { out.append(static_cast<const char*>(data), size); }
    void length(const auto& sequence) {
        const uint64_t size = sequence.size();
        bytes(&size, sizeof size);
    }

    std::string out;
};

// Throws std::length_error if the bytes end too soon, as they do when their sender is killed.
struct Reader {
    void require(uint64_t size) const {
        if (size > in.size()) throw std::length_error("the record is cut short");
    }
    void bytes(void* data, size_t size) {
        require(size);
        std::memcpy(data, in.data(), size);
        in.remove_prefix(size);
    }
    void length(auto& sequence) {
        uint64_t size = 0;
        bytes(&size, sizeof size);
        require(size);
        sequence.resize(size);
    }
    template <typename T>
    T read() {
        T value{};
        wire::visit(*this, value);
        return value;
    }

    std::string_view in;
};

}  // namespace tessera::wire
