#include "cpu/loaded_object.h"

#include <dlfcn.h>
#include <elf.h>
#include <gnu/lib-names.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "cpu/debugger.h"
#include "cpu/range_allocator.h"
#include "cpu/relocations.h"

namespace heddle::cpu {
namespace {

struct LoadError : std::runtime_error {
  using runtime_error::runtime_error;
};

constexpr std::uint64_t kLargestImageBytes = 1 << 30;

// Looking in the math library and what it depends on finds the C library's own functions, even in
// a program that defines others with the same names.
std::uint64_t findInSystemLibraries(const std::string& name) {
  static void* const library = dlopen(LIBM_SO, RTLD_LAZY);
  void* address = dlsym(library, name.c_str());
  if (address == nullptr) throw LoadError("the code needs the unknown function " + name);
  return reinterpret_cast<std::uint64_t>(address);
}

// Nothing unwinds through a kernel.
bool isLoaded(const Elf64_Shdr& section, std::string_view name) {
  return (section.sh_flags & SHF_ALLOC) != 0 && name != ".eh_frame";
}

}  // namespace

class LoadedObject::Loader {
 public:
  Loader(std::string_view object, LoadedObject& result) : object_(object), result_(result) {}

  void load() {
    readTables();
    layOut();
    copySections();
    bindSymbols();
    for (const Elf64_Shdr& section : sections_) {
      if (section.sh_type == SHT_RELA && offsetOf(section.sh_info)) relocate(section);
    }
    protect();
    if (hasSourceLines()) result_.shown_ = showToDebugger(withAddresses());
  }

 private:
  [[nodiscard]] std::string_view bytes(std::uint64_t offset, std::uint64_t count) const {
    if (offset > object_.size() || count > object_.size() - offset) {
      throw LoadError("the object is truncated");
    }
    return object_.substr(offset, count);
  }

  template <class T>
  [[nodiscard]] std::vector<T> table(std::uint64_t offset, std::uint64_t count) const {
    const std::string_view source = bytes(offset, count * sizeof(T));
    std::vector<T> entries(count);
    source.copy(reinterpret_cast<char*>(entries.data()), source.size());
    return entries;
  }

  template <class T>
  [[nodiscard]] std::vector<T> table(const Elf64_Shdr& section) const {
    return table<T>(section.sh_offset, section.sh_size / sizeof(T));
  }

  [[nodiscard]] std::string name(std::size_t stringSection, std::uint64_t offset) const {
    const Elf64_Shdr& strings = sections_.at(stringSection);
    const std::string_view rest = bytes(strings.sh_offset, strings.sh_size).substr(offset);
    return std::string(rest.substr(0, rest.find('\0')));
  }

  [[nodiscard]] std::optional<std::uint64_t> offsetOf(std::size_t section) const {
    return section < offsets_.size() ? offsets_[section] : std::nullopt;
  }

  [[nodiscard]] std::uint8_t* at(std::uint64_t offset) const {
    return result_.image_.data() + offset;
  }
  [[nodiscard]] std::uint8_t* stub(std::size_t symbol) const {
    return at(stubs_ + symbol * kStubBytes);
  }
  [[nodiscard]] std::uint64_t* slot(std::size_t symbol) const {
    return reinterpret_cast<std::uint64_t*>(at(slots_)) + symbol;
  }

  void readTables() {
    header_ = table<Elf64_Ehdr>(0, 1).front();
    if (!object_.starts_with(ELFMAG) || header_.e_ident[EI_CLASS] != ELFCLASS64 ||
        header_.e_type != ET_REL || header_.e_machine != kHostMachine) {
      throw LoadError("the object is not relocatable ELF for this machine");
    }
    sections_ = table<Elf64_Shdr>(header_.e_shoff, header_.e_shnum);
    const auto symbols = std::ranges::find(sections_, SHT_SYMTAB, &Elf64_Shdr::sh_type);
    if (symbols == sections_.end()) throw LoadError("the object has no symbols");
    symbols_ = table<Elf64_Sym>(*symbols);
    symbolNames_ = symbols->sh_link;
  }

  std::uint64_t reserve(std::uint64_t count, std::uint64_t alignment) {
    const std::uint64_t offset = alignUp(imageBytes_, std::max<std::uint64_t>(alignment, 1));
    if (std::max({count, alignment, offset}) > kLargestImageBytes) {
      throw LoadError("the object is too large");
    }
    imageBytes_ = offset + count;
    return offset;
  }

  void placeSections(bool executable) {
    for (std::size_t i = 0; i < sections_.size(); ++i) {
      const Elf64_Shdr& section = sections_[i];
      const std::string sectionName = name(header_.e_shstrndx, section.sh_name);
      if (!isLoaded(section, sectionName)) continue;
      // Workers share the code, so it may have no state.
      if ((section.sh_flags & SHF_WRITE) != 0 && section.sh_size != 0 &&
          !sectionName.starts_with(".data.rel.ro")) {
        throw LoadError("the object has the writable section " + sectionName);
      }
      if (((section.sh_flags & SHF_EXECINSTR) != 0) == executable) {
        offsets_[i] = reserve(section.sh_size, section.sh_addralign);
      }
    }
  }

  void layOut() {
    offsets_.resize(sections_.size());
    placeSections(true);
    stubs_ = reserve(symbols_.size() * kStubBytes, kStubBytes);
    codeBytes_ = reserve(0, getpagesize());
    placeSections(false);
    slots_ = reserve(symbols_.size() * sizeof(std::uint64_t), sizeof(std::uint64_t));
  }

  void copySections() {
    void* image =
        mmap(nullptr, imageBytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (image == MAP_FAILED) throw LoadError("there is no memory for the code");
    result_.image_ = {static_cast<std::uint8_t*>(image), imageBytes_};
    for (std::size_t i = 0; i < sections_.size(); ++i) {
      if (!offsets_[i] || sections_[i].sh_type == SHT_NOBITS) continue;
      std::ranges::copy(bytes(sections_[i].sh_offset, sections_[i].sh_size), at(*offsets_[i]));
    }
  }

  void bindSymbols() {
    for (std::size_t i = 1; i < symbols_.size(); ++i) {
      const Elf64_Sym& symbol = symbols_[i];
      if (symbol.st_shndx == SHN_UNDEF) {
        *slot(i) = findInSystemLibraries(name(symbolNames_, symbol.st_name));
        writeStub(stub(i), *slot(i));
      } else if (const auto offset = offsetOf(symbol.st_shndx)) {
        std::uint8_t* address = at(*offset + symbol.st_value);
        *slot(i) = reinterpret_cast<std::uint64_t>(address);
        if (ELF64_ST_BIND(symbol.st_info) != STB_LOCAL) {
          result_.symbols_[name(symbolNames_, symbol.st_name)] = address;
        }
      }
    }
  }

  void relocate(const Elf64_Shdr& section) const {
    for (const Elf64_Rela& entry : table<Elf64_Rela>(section)) {
      const std::size_t symbol = ELF64_R_SYM(entry.r_info);
      if (entry.r_offset >= sections_[section.sh_info].sh_size) {
        throw LoadError("a relocation lies outside its section");
      }
      const bool external = symbols_.at(symbol).st_shndx == SHN_UNDEF;
      const Relocation relocation{
          .type = std::uint32_t(ELF64_R_TYPE(entry.r_info)),
          .place = at(*offsetOf(section.sh_info) + entry.r_offset),
          .symbol = *slot(symbol),
          .nearby = external ? reinterpret_cast<std::uint64_t>(stub(symbol)) : *slot(symbol),
          .slot = reinterpret_cast<std::uint64_t>(slot(symbol)),
          .addend = entry.r_addend};
      if (!apply(relocation)) {
        throw LoadError("relocation type " + std::to_string(relocation.type) + " is unsupported");
      }
    }
  }

  [[nodiscard]] bool hasSourceLines() const {
    return std::ranges::any_of(sections_, [&](const Elf64_Shdr& section) {
      return name(header_.e_shstrndx, section.sh_name) == ".debug_line";
    });
  }

  [[nodiscard]] std::string withAddresses() const {
    std::string copy(object_);
    for (std::size_t i = 0; i < sections_.size(); ++i) {
      if (!offsets_[i]) continue;
      const auto address = reinterpret_cast<std::uint64_t>(at(*offsets_[i]));
      std::memcpy(&copy[header_.e_shoff + i * sizeof(Elf64_Shdr) + offsetof(Elf64_Shdr, sh_addr)],
                  &address, sizeof address);
    }
    return copy;
  }

  void protect() const {
    auto* code = reinterpret_cast<char*>(at(0));
    __builtin___clear_cache(code, code + codeBytes_);
    if (mprotect(code, codeBytes_, PROT_READ | PROT_EXEC) != 0 ||
        mprotect(code + codeBytes_, imageBytes_ - codeBytes_, PROT_READ) != 0) {
      throw LoadError(std::string("the system refuses to run new code: ") + std::strerror(errno));
    }
  }

  std::string_view object_;
  LoadedObject& result_;
  Elf64_Ehdr header_{};
  std::vector<Elf64_Shdr> sections_;
  std::vector<Elf64_Sym> symbols_;
  std::size_t symbolNames_ = 0;
  // Offsets in the image.
  std::vector<std::optional<std::uint64_t>> offsets_;
  std::uint64_t stubs_ = 0;
  std::uint64_t slots_ = 0;
  std::uint64_t codeBytes_ = 0;
  std::uint64_t imageBytes_ = 0;
};

std::unique_ptr<LoadedObject> LoadedObject::load(std::string_view object, std::string& error) {
  auto result = std::make_unique<LoadedObject>();
  try {
    Loader(object, *result).load();
    return result;
  } catch (const LoadError& failure) {
    error = failure.what();
  } catch (const std::out_of_range&) {
    error = "the object refers to a table entry that it lacks";
  }
  return nullptr;
}

LoadedObject::~LoadedObject() {
  if (!image_.empty()) munmap(image_.data(), image_.size());
}

void* LoadedObject::find(const std::string& name) const {
  const auto found = symbols_.find(name);
  return found != symbols_.end() ? found->second : nullptr;
}

}  // namespace heddle::cpu
