#pragma once

#include <span>
#include <string>

namespace warpcost::gpu {

/// A shared library that is loaded at run time, and stays loaded.
class Library {
public:
    /// The first of `paths` that loads. If none does, throws a MachineError that says `missing`.
    Library(std::span<const std::string> paths, const std::string& missing);

    /// Throws a MachineError if the library is too old to have the function.
    template <class Signature>
    Signature* function(const char* name) const {
        return reinterpret_cast<Signature*>(symbol(name));
    }

private:
    void* symbol(const char* name) const;

    std::string path_;
    void* handle_ = nullptr;
};

}  // namespace warpcost::gpu
