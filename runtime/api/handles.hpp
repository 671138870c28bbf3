#pragma once

#include <map>
#include <memory>

#include "runtime/api/call.hpp"

namespace warpcost::runtime {

/// The live objects of one type, which the program knows by their addresses.
template <class Object>
class Handles {
public:
    static Object* add(Object object) {
        auto owned = std::make_shared<Object>(std::move(object));
        return live().emplace(owned.get(), owned).first->second.get();
    }

    /// Refuses the call if the handle was never given out, or has been destroyed.
    static const std::shared_ptr<Object>& at(const Object* handle,
                                             cudaError_t code = cudaErrorInvalidResourceHandle) {
        const auto found = live().find(handle);
        require(found != live().end(), code);
        return found->second;
    }

    static void remove(const Object* handle) {
        require(live().erase(handle) != 0, cudaErrorInvalidResourceHandle);
    }

private:
    static auto& live() {
        static auto* const objects = new std::map<const Object*, std::shared_ptr<Object>>;
        return *objects;
    }
};

}  // namespace warpcost::runtime
