#pragma once

#include <algorithm>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

/// Values as bytes, for a pipe between two processes of this one program.
namespace warpcost::gpu {

template <class T>
concept PlainBytes = std::is_trivially_copyable_v<T>;

class PacketWriter {
public:
    template <class... Values>
    void operator()(const Values&... values) {
        (put(values), ...);
    }
    const std::string& bytes() const { return bytes_; }

private:
    template <PlainBytes T>
    void put(const T& value) {
        bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    void put(const std::string& text) {
        put(text.size());
        bytes_ += text;
    }
    void put(const std::vector<std::byte>& data) {
        put(data.size());
        bytes_.append(reinterpret_cast<const char*>(data.data()), data.size());
    }
    template <class Key, class Value, class Order>
    void put(const std::map<Key, Value, Order>& entries) {
        put(entries.size());
        for (const auto& entry : entries) (*this)(entry.first, entry.second);
    }

    std::string bytes_;
};

class PacketReader {
public:
    explicit PacketReader(std::string_view bytes) : rest_(bytes) {}

    template <class... Values>
    void operator()(Values&... values) {
        (get(values), ...);
    }

private:
    std::string_view take(std::size_t size) {
        if (size > rest_.size()) throw std::logic_error("a packet is shorter than its fields");
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(size);
        return taken;
    }
    std::size_t take_size() {
        std::size_t size = 0;
        get(size);
        return size;
    }
    template <PlainBytes T>
    void get(T& value) {
        std::memcpy(static_cast<void*>(&value), take(sizeof value).data(), sizeof value);
    }
    void get(std::string& text) { text = take(take_size()); }
    void get(std::vector<std::byte>& data) {
        const std::string_view taken = take(take_size());
        const auto* first = reinterpret_cast<const std::byte*>(taken.data());
        data.assign(first, first + taken.size());
    }
    template <class Key, class Value, class Order>
    void get(std::map<Key, Value, Order>& entries) {
        for (std::size_t left = take_size(); left > 0; --left) {
            Key key;
            get(key);
            get(entries[key]);
        }
    }

    std::string_view rest_;
};

}  // namespace warpcost::gpu
