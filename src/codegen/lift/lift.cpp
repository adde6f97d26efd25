#include "codegen/lift/lift.h"

#include "codegen/lift/lifter.h"
#include "codegen/observe/events.h"
#include "codegen/promote.h"

namespace heddle::codegen {
namespace {

constexpr std::uint64_t kMaxLocalBytes = 512 << 10;  // A GPU's limit for one thread.

SmallVector<Type*> pieceTypes(LLVMContext& context, ArrayRef<ptx::Variable> variables) {
  SmallVector<Type*> types;
  for (const ptx::Variable& variable : variables) {
    const auto [type, count] = parameterPieces(context, variable);
    types.append(count, type);
  }
  return types;
}

FunctionType* signatureOf(LLVMContext& context, const ptx::Function& function) {
  if (function.isKernel) return FunctionType::get(Type::getVoidTy(context), false);
  const ArrayRef variables(function.variables);
  auto parameters =
      pieceTypes(context, variables.slice(function.resultCount, function.parameterCount));
  parameters.push_back(Type::getInt32Ty(context));
  const auto results = pieceTypes(context, variables.take_front(function.resultCount));
  return FunctionType::get(StructType::get(context, results), parameters, false);
}

// Under --use_fast_math all arithmetic flushes denormals, and a CPU does that for nothing in a mode
// of its own. The mode would spoil any double, and any float that is meant to keep them.
bool flushesThroughout(const ptx::KernelResources& resources) {
  bool flushes = false;
  for (const ptx::Function* function : resources.functions) {
    for (const ptx::Instruction& each : function->instructions) {
      switch (each.opcode) {
        case Opcode::Mov:
        case Opcode::Selp:
        case Opcode::Ld:
        case Opcode::St:
        case Opcode::Copysign:
        case Opcode::Tex:
        case Opcode::Tld4R:
        case Opcode::Tld4G:
        case Opcode::Tld4B:
        case Opcode::Tld4A:
        case Opcode::Tanh: continue;
        default: break;
      }
      const auto needsDenormals = [](ptx::Type type) {
        return type == ptx::Type::F64 || ptx::elementOf(type) == ptx::Type::Bf16;
      };
      if (any_of(each.types, needsDenormals)) return false;
      // The other small floats have no use for a float's denormals.
      if (any_of(each.types, ptx::isSmallFloat) && each.shape.m == 0 && each.has(Modifier::Rn)) {
        continue;
      }
      if (each.opcode == Opcode::Cvt && each.types[1] == ptx::Type::F16) continue;
      const bool fromInteger = each.opcode == Opcode::Cvt && !ptx::isFloat(each.types[1]);
      const bool isAtomic = each.opcode == Opcode::Atom || each.opcode == Opcode::Red;
      if (!is_contained(each.types, ptx::Type::F32) || fromInteger) continue;
      if (isAtomic && each.space == ptx::Space::Global) continue;
      if (!each.has(Modifier::Ftz)) return false;
      flushes = true;
    }
  }
  return flushes;
}

}  // namespace

std::pair<IntegerType*, unsigned> parameterPieces(LLVMContext& context,
                                                  const ptx::Variable& variable) {
  if (variable.bytes > kMaxLocalBytes) throw CompileError("a parameter is larger than 512 KB");
  const unsigned bytes = variable.alignment >= 8 ? 8 : 4;
  return {Type::getIntNTy(context, 8 * bytes), divideCeil(variable.bytes, bytes)};
}

LiftedKernel liftKernel(const ptx::Module& source, const Request& request, Module& target) {
  const ptx::Function* kernel = source.findFunction(request.kernel);
  if (kernel == nullptr || !kernel->isKernel || !kernel->defined) {
    throw CompileError("the module has no such kernel");
  }
  LiftContext shared{source, request, ptx::findResources(source, *kernel)};
  if (shared.resources.localBytes > kMaxLocalBytes) {
    throw CompileError("it needs more than 512 KB of local memory for each thread");
  }
  for (const ptx::Function* function : shared.resources.functions) {
    if (!function->defined) continue;
    if (const auto& problem = function->unsupported) {
      throw CompileError("PTX line " + std::to_string(problem->line) + ": " + problem->message);
    }
    Function* lifted = Function::Create(signatureOf(target.getContext(), *function),
                                        Function::ExternalLinkage, "ptx." + function->name, target);
    lifted->setConvergent();
    lifted->setDoesNotThrow();
    shared.functions[function] = lifted;
    for (const ptx::Variable& variable : function->variables) {
      if (variable.space != ptx::Space::Local) continue;
      shared.frameAlignment = std::clamp(variable.alignment, shared.frameAlignment, 256U);
    }
  }
  shared.cpuFlushes = flushesThroughout(shared.resources);
  std::vector<ptx::Site> sites;
  if (request.watch != device::Watch::Nothing || request.debug) {
    sites = shared.resources.sites();
    shared.siteScope = &createSiteScope(target.getContext());
  }
  LiftedKernel result{.function = shared.functions[kernel],
                      .frameAlignment = shared.frameAlignment,
                      .flushesDenormals = shared.cpuFlushes};
  for (const ptx::Function* function : shared.resources.functions) {
    if (!function->defined) continue;
    result.growsStack |= any_of(function->instructions, [](const ptx::Instruction& each) {
      return each.opcode == Opcode::Alloca;
    });
    result.frameBytes += Lifter(shared, *function).lift();
    shared.firstSite += function->instructions.size();
    Function& lifted = *shared.functions[function];
    promoteVariables(lifted);
    if (request.watch == device::Watch::Counting) addCountingEvents(lifted);
    if (request.watch == device::Watch::Checking)
      addCheckingEvents(lifted, sites, function->isKernel);
  }
  return result;
}

}  // namespace heddle::codegen
