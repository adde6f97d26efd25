// Some habits of nvcc's dialect can be recognised only with types, and by then Clang has rejected
// them. So each such error yields an edit, and the source is compiled again with the edits made.
// A program that Clang accepts is never touched.
//
//   int counts[n] = {0};                     int counts[n]; memset(counts, 0, sizeof counts);
//   buffer + offset, on a void*              ((bool*)(buffer)) + offset
//   pointer > 0                              both sides cast to void*
//   (int)pointer                             (int)(uintptr_t)pointer
//   __shared__ T total; in a template        __shared__ T total_[1]; auto& total = *total_;
//   template <> int pick<int>(int)           the same with its template's __device__
//   a host call in an unused inline __device__ function, or decltype of one in host code:
//                                            the function is also __host__
#include "compiler/mends.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <vector>

namespace heddle::compiler {
namespace {

using clang::CharSourceRange;
using clang::SourceLocation;
using llvm::StringRef;
namespace diag = clang::diag;

// Between processes, a mend is its four fields with zero bytes between them.
struct Mend {
  StringRef path;
  std::size_t offset = 0;
  std::size_t length = 0;
  StringRef text;

  static Mend decode(StringRef encoded) {
    llvm::SmallVector<StringRef, 4> fields;
    encoded.split(fields, '\0');
    return {.path = fields[0],
            .offset = std::stoul(fields[1].str()),
            .length = std::stoul(fields[2].str()),
            .text = fields[3]};
  }

  [[nodiscard]] std::string encode() const {
    return llvm::join_items('\0', path, std::to_string(offset), std::to_string(length), text);
  }
};

std::string lenientAttributes() {
  return std::string("__attribute__((host, annotate(\"") + kLenientAnnotation + "\"))) ";
}

}  // namespace

void Mender::consider(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) {
  if (!compiler_.hasSema() || diagnostic.getLocation().isInvalid()) return;
  if (level != clang::DiagnosticsEngine::Note) {
    errorPlace_ = diagnostic.getLocation();
    const bool isName = diagnostic.getNumArgs() > 0 &&
                        diagnostic.getArgKind(0) == clang::DiagnosticsEngine::ak_declarationname;
    errorName_ = isName ? diagnostic.getRawArg(0) : 0;
  }
  switch (diagnostic.getID()) {
    case diag::err_variable_object_no_init: return clearVariableArray(diagnostic.getLocation());
    case diag::err_typecheck_pointer_arith_void_type: return countInBytes(diagnostic);
    case diag::err_typecheck_ordered_comparison_of_pointer_and_zero:
      for (const CharSourceRange& operand : diagnostic.getRanges()) cast(operand, "void*");
      return;
    case diag::err_bad_reinterpret_cast_small_int: return widenPointerCast(diagnostic);
    case diag::err_shared_var_init: return wrapSharedObject(diagnostic.getLocation());
    case diag::note_cuda_ovl_candidate_target_mismatch:
      return copyExecutionSpace(diagnostic.getLocation());
    case diag::note_ovl_candidate_bad_target: return deferWrongSideUse(diagnostic.getLocation());
    default: return;
  }
}

// Empty if a macro holds a part of the range.
StringRef Mender::textOf(CharSourceRange range) const {
  return clang::Lexer::getSourceText(range, compiler_.getSourceManager(), compiler_.getLangOpts());
}

void Mender::replace(SourceLocation place, std::size_t length, const llvm::Twine& text) {
  const clang::SourceManager& sources = compiler_.getSourceManager();
  const auto [file, offset] = sources.getDecomposedSpellingLoc(place);
  const clang::OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry) return;
  const std::string inserted = text.str();
  std::string mend =
      Mend{.path = entry->getName(), .offset = offset, .length = length, .text = inserted}.encode();
  // Each instantiation of a template repeats its errors.
  if (!llvm::is_contained(report_.mends, mend)) report_.mends.push_back(std::move(mend));
}

void Mender::cast(CharSourceRange operand, StringRef type) {
  const clang::SourceManager& sources = compiler_.getSourceManager();
  operand = clang::Lexer::makeFileCharRange(operand, sources, compiler_.getLangOpts());
  if (operand.isInvalid()) return;
  replace(operand.getBegin(), 0, "((" + type + ")(");
  replace(operand.getEnd(), 0, "))");
}

void Mender::addStatement(SourceLocation inDeclaration, const llvm::Twine& statement) {
  const StringRef rest = compiler_.getSourceManager().getCharacterData(inDeclaration);
  replace(inDeclaration.getLocWithOffset(int(rest.find(';')) + 1), 0, " " + statement + ";");
}

// `bound` is within one of the pairs of brackets.
void Mender::clearVariableArray(SourceLocation bound) {
  const clang::SourceManager& sources = compiler_.getSourceManager();
  bound = sources.getExpansionLoc(bound);
  const auto [file, offset] = sources.getDecomposedLoc(bound);
  const StringRef source = sources.getBufferData(file);
  const std::size_t equals = source.find('=', offset);
  const StringRef zeros = source.slice(equals, source.find_first_not_of("={}0.,fFlLuU \t", equals));
  const std::size_t length = zeros.rfind('}') + 1;
  if (length == 0 || zeros.count('{') != zeros.count('}')) return;

  StringRef before = source.take_front(equals).rtrim();
  std::string subscripts;
  for (int depth = 0; !before.empty() && (depth > 0 || before.ends_with("]"));) {
    depth += int(before.back() == ']') - int(before.back() == '[');
    if (depth == 0) subscripts += "[0]";
    before = before.drop_back().rtrim();
  }
  const StringRef name = before.substr(before.find_last_of(" \t\n,*&") + 1);
  replace(bound.getLocWithOffset(int(equals - offset)), length, "");
  // If the elements have constructors, the error stands.
  addStatement(bound, "static_assert(__is_trivial(__typeof__(" + name + subscripts +
                          ")), \"\"); __builtin_memset(" + name + ", 0, sizeof " + name + ")");
}

// A bool is one byte too, and no stream prints a pointer to one as a string.
void Mender::countInBytes(const clang::Diagnostic& diagnostic) {
  const StringRef operation = textOf(CharSourceRange::getTokenRange(diagnostic.getLocation()));
  const bool assigns = operation.size() == 2;
  for (const CharSourceRange& operand : diagnostic.getRanges()) {
    cast(operand, assigns ? "bool*&" : "bool*");
  }
}

// Only device code may do this, since nvcc gives host code to GCC.
void Mender::widenPointerCast(const clang::Diagnostic& diagnostic) {
  if (diagnostic.getNumRanges() == 0 || !compiler_.getLangOpts().CUDA ||
      compiler_.getSema().CUDA().CurrentTarget() == clang::CUDAFunctionTarget::Host) {
    return;
  }
  const SourceLocation start =
      compiler_.getSourceManager().getSpellingLoc(diagnostic.getRange(0).getBegin());
  const StringRef text = compiler_.getSourceManager().getCharacterData(start);
  const std::size_t close = text.find_first_of("()", 1);
  if (text.starts_with("(") && close != StringRef::npos && text[close] == ')') {
    replace(start.getLocWithOffset(int(close) + 1), 0, "(__UINTPTR_TYPE__)");
  }
}

// dialect.cpp leaves a __shared__ array unconstructed, in a template too.
void Mender::wrapSharedObject(SourceLocation name) {
  if (name.isMacroID() || !compiler_.getSema().inTemplateInstantiation()) return;
  const StringRef word = textOf(CharSourceRange::getTokenRange(name));
  const StringRef rest = StringRef(word.end()).ltrim();
  if (!rest.starts_with(";") && !rest.starts_with(",")) return;
  replace(name, word.size(), word + "_[1]");
  addStatement(name, "auto& " + word + " = *" + word + "_");
}

// To nvcc, a specialisation or an explicit instantiation runs wherever its template does.
void Mender::copyExecutionSpace(SourceLocation primary) {
  if (errorName_ == 0) return;
  clang::Sema& sema = compiler_.getSema();
  clang::LookupResult found(sema, clang::DeclarationName::getFromOpaqueInteger(errorName_), {},
                            clang::Sema::LookupOrdinaryName);
  sema.LookupName(found, sema.getCurScope());
  found.suppressDiagnostics();
  for (const clang::NamedDecl* candidate : found) {
    const clang::FunctionDecl* pattern = candidate->getAsFunction();
    if (pattern == nullptr || pattern->getLocation() != primary) continue;
    if (pattern->hasAttr<clang::CUDAGlobalAttr>()) replace(errorPlace_, 0, "__global__ ");
    if (pattern->hasAttr<clang::CUDAHostAttr>()) replace(errorPlace_, 0, "__host__ ");
    if (pattern->hasAttr<clang::CUDADeviceAttr>()) replace(errorPlace_, 0, "__device__ ");
  }
}

// nvcc checks the sides of a call only if it generates code for it. Clang does so in a function
// that is on both sides.
void Mender::deferWrongSideUse(SourceLocation callee) {
  clang::Sema& sema = compiler_.getSema();
  const clang::FunctionDecl* caller = sema.getCurFunctionDecl(/*AllowLambda=*/true);
  const clang::CUDAFunctionTarget side = sema.CUDA().IdentifyTarget(caller);
  if (side == clang::CUDAFunctionTarget::Host && sema.isUnevaluatedContext() && callee.isFileID()) {
    replace(callee, 0, lenientAttributes());
  } else if (side == clang::CUDAFunctionTarget::Device && !sema.inTemplateInstantiation() &&
             !clang::isLambdaCallOperator(caller) &&
             (caller->isInlined() || caller->isTemplated() || caller->isStatic())) {
    replace(sema.getSourceManager().getExpansionLoc(caller->getInnerLocStart()), 0,
            lenientAttributes());
  }
}

std::optional<std::string> applyMends(const Strings& mends, StringRef path, StringRef text) {
  std::vector<Mend> own;
  for (const std::string& encoded : mends) {
    if (const Mend mend = Mend::decode(encoded); mend.path == path) own.push_back(mend);
  }
  if (own.empty()) return std::nullopt;
  // A cast may end where a replacement begins.
  std::ranges::sort(own, {}, [](const Mend& mend) { return std::pair(mend.offset, mend.length); });
  std::string result;
  std::size_t copied = 0;
  for (const Mend& mend : own) {
    if (mend.offset < copied) continue;
    result.append(text.slice(copied, mend.offset)).append(mend.text);
    copied = mend.offset + mend.length;
  }
  return result.append(text.substr(copied));
}

}  // namespace heddle::compiler
