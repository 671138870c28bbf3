#pragma once

#include <map>
#include <memory>
#include <typeindex>

#include "runtime/device/error.hpp"

namespace warpcost::runtime {

/// The live streams, events, graphs, pools and arrays, which the program knows by their addresses.
class Handles {
public:
    template <class Object>
    Object* add(Object object) {
        const auto owned = std::make_shared<Object>(std::move(object));
        live_.emplace(Key(owned.get(), typeid(Object)), owned);
        return owned.get();
    }

    /// Fails the call if the handle was never given out, or has been destroyed.
    template <class Object>
    std::shared_ptr<Object> at(const Object* handle,
                               int code = cuda_error::invalid_resource_handle) const {
        const auto found = live_.find({handle, typeid(Object)});
        require(found != live_.end(), code);
        return std::static_pointer_cast<Object>(found->second);
    }

    template <class Object>
    void remove(const Object* handle) {
        // Its destructor may remove others, so it runs only when the map is whole again.
        const std::shared_ptr<Object> last = at(handle);
        live_.erase({handle, typeid(Object)});
    }

private:
    using Key = std::pair<const void*, std::type_index>;

    std::map<Key, std::shared_ptr<void>> live_;
};

}  // namespace warpcost::runtime
