#include "frontend/binary/shipped_kernel.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"
#include "frontend/binary/sass_usage.hpp"
#include "frontend/binary/signature.hpp"
#include "frontend/compiler/cubin.hpp"
#include "frontend/compiler/nvdisasm.hpp"
#include "frontend/compiler/ptxas.hpp"
#include "frontend/source/source_files.hpp"
#include "sim/launch/names.hpp"

namespace warpcost {
namespace {

SourceKernel describe_from_ptx(const Image& image, const std::string& name,
                               const std::string& entry) {
    const auto module = std::make_shared<const ptx::Module>(ptx::parse(image.unpack(), name));
    const ptx::Function* function = module->find_function(entry);
    if (function == nullptr) fail("its PTX for {} has no kernel {}", image.target(), entry);
    return describe_kernel(module, *function, types_in_name(entry));
}

/// Its PTX line numbers are dropped: they count in a text that the user does not have.
void add_shipped_sass(Launch& launch, std::shared_ptr<const Cubin> cubin) {
    launch.cubin = std::move(cubin);
    disassemble(launch);
    if (!launch.machine_code) return;
    sass::Kernel kernel = *launch.machine_code;
    for (sass::Instruction& instruction : kernel.code.instructions) instruction.ptx_line = 0;
    launch.registers = kernel.resources.registers;
    launch.machine_code = std::make_shared<const sass::Kernel>(std::move(kernel));
}

/// What is no larger than a register is one number, unless the name says that it may be a struct.
void settle_types(ptx::Function& kernel, const DebugInfo& types) {
    const auto named = types.functions.find(source_signature(kernel.name));
    const bool is_named = named != types.functions.end() &&
                          named->second.parameters.size() == kernel.parameters.size();
    for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
        ptx::Variable& parameter = kernel.parameters[k];
        const DataType* type = is_named ? named->second.parameters[k].type : nullptr;
        const bool may_be_struct = type != nullptr && type->is(DataType::Kind::unknown);
        if (!std::has_single_bit(parameter.size.value) ||
            parameter.size > Bytes(may_be_struct ? 4 : 8))
            continue;
        const bool is_number = type != nullptr && type->is(DataType::Kind::scalar);
        parameter.type = fmt::format("{}{}", is_number ? 's' : 'u', 8 * parameter.size.value);
        parameter.is_pointer = type != nullptr && type->is(DataType::Kind::pointer);
    }
}

std::map<int, std::string> files_named_in(const sass::Code& code) {
    std::set<std::string> paths;
    for (const std::vector<sass::SourceLine>& chain : code.inlined_lines) {
        for (const sass::SourceLine& place : chain) paths.insert(place.file);
    }
    std::map<int, std::string> files;
    for (const std::string& path : paths) files.emplace(files.size() + 1, path);
    return files;
}

SourceKernel describe_from_cubin(const std::shared_ptr<const Cubin>& cubin, const std::string& name,
                                 const std::string& entry) {
    Launch start{.kernel_name = source_name(entry), .entry = entry};
    add_shipped_sass(start, cubin);
    if (start.ptx_cause == PtxCause::no_nvdisasm) {
        fail<MachineError>(
            "{} has no PTX for {}, and no nvdisasm was found to read its machine code; `pip "
            "install nvidia-cuda-nvdisasm` brings it",
            name, cubin->target);
    }
    if (!start.machine_code) {
        fail("the machine code of `{}` cannot be read ({}), and there is no PTX for {}",
             start.kernel_name, start.tool_refusal, cubin->target);
    }
    const auto module = std::make_shared<ptx::Module>(declare_cubin_kernel(cubin->bytes, entry));
    module->name = name;
    // A cubin does not say whether there is any.
    module->variables.push_back(
        {.name = "dynamic shared memory", .space = ptx::StateSpace::shared, .is_extern = true});
    module->target = cubin->target;
    module->files = files_named_in(start.machine_code->code);
    ptx::Function& declared = module->functions.front();
    const DebugInfo types = types_in_name(entry);
    settle_types(declared, types);
    KernelUsage usage = study_sass_usage(*start.machine_code, declared);
    const std::vector<Bytes> offsets = ptx::parameter_offsets(declared);
    for (std::size_t k = 0; k < declared.parameters.size(); ++k) {
        if (declared.parameters[k].type != "b8" && usage.values.contains(offsets[k]))
            declared.parameters[k].type = usage.values.at(offsets[k]).ptx_type;
    }
    SourceKernel kernel = describe_kernel(module, declared, types, std::move(usage));
    start.module = module;
    start.parameters = std::move(kernel.start.parameters);
    kernel.start = std::move(start);
    return kernel;
}

SourceKernel describe_from_image(const std::string& name, const DeviceUnit& unit,
                                 const Image& image, const std::string& entry,
                                 ComputeCapability cc) {
    const Image* ptx = unit.ptx_beside(image);
    std::shared_ptr<const Cubin> cubin;
    if (image.kind == Image::Kind::cubin) {
        std::string bytes = image.unpack();
        const bool is_relocatable = ElfFile(bytes).header().e_type == ET_REL;
        cubin =
            std::make_shared<const Cubin>(Cubin{image.target(), std::move(bytes), is_relocatable});
    }
    if (ptx == nullptr) return describe_from_cubin(cubin, name, entry);
    SourceKernel kernel = describe_from_ptx(*ptx, name, entry);
    if (cubin && !cubin->is_relocatable) {
        add_shipped_sass(kernel.start, cubin);
    } else {
        assemble(kernel.start, kernel.start.module->text, cc);
    }
    return kernel;
}

}  // namespace

SourceKernel describe_shipped_kernel(const std::filesystem::path& file, const DeviceUnit& unit,
                                     const std::string& entry, ComputeCapability cc) {
    SourceKernel kernel =
        describe_from_image(file.filename(), unit, *unit.image_for(cc), entry, cc);
    kernel.is_from_ptx = true;
    kernel.start.sources = read_sources(*kernel.start.module, file.parent_path());
    return kernel;
}

}  // namespace warpcost
