#include "tools/record/recorder/symbol_table.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

namespace ksweep::recording {
namespace {

template <class Item>
Item* at_address(ElfW(Addr) address) {
  return reinterpret_cast<Item*>(address);  // NOLINT(performance-no-int-to-ptr)
}

template <class Item>
Item* dynamic_table(const link_map& library, ElfW(Sxword) tag) {
  for (const ElfW(Dyn)* entry = library.l_ld; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    // The loader has added the base already, unless the section is read-only.
    const ElfW(Addr) address = entry->d_un.d_ptr;
    if (entry->d_tag == tag) return at_address<Item>(address < library.l_addr ? address + library.l_addr : address);
  }
  return nullptr;
}

// Only the hash table says. In GNU's, the symbols end with the chain that starts last, whose final hash is odd.
size_t symbol_count(const link_map& library) {
  const auto* gnu = dynamic_table<const uint32_t>(library, DT_GNU_HASH);
  if (gnu == nullptr) {
    const auto* classic = dynamic_table<const uint32_t>(library, DT_HASH);
    return classic != nullptr ? classic[1] : 0;
  }
  const uint32_t first_hashed = gnu[1];
  const std::span buckets(gnu + 4 + gnu[2] * (sizeof(ElfW(Addr)) / sizeof(uint32_t)), gnu[0]);
  const uint32_t* hashes = buckets.data() + buckets.size();
  uint32_t last = buckets.empty() ? 0 : *std::ranges::max_element(buckets);
  if (last == 0 || last < first_hashed) return 0;
  while (hashes[last - first_hashed] % 2 == 0) ++last;
  return last + 1;
}

// From the file, since its program headers need not be mapped.
std::optional<int> protection_at(const link_map& library, ElfW(Addr) address) {
  const int file = open(library.l_name, O_RDONLY | O_CLOEXEC);
  const auto read_at = [&](auto& item, size_t offset) {
    return pread(file, &item, sizeof item, static_cast<off_t>(offset)) == sizeof item;
  };
  std::optional<int> protection;
  ElfW(Ehdr) header{};
  ElfW(Phdr) segment{};
  const size_t count = read_at(header, 0) ? header.e_phnum : 0;
  for (size_t i = 0; i < count && read_at(segment, header.e_phoff + i * header.e_phentsize); ++i) {
    if (segment.p_type != PT_LOAD || address - library.l_addr - segment.p_vaddr >= segment.p_memsz) continue;
    protection =
        PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) | ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
  }
  close(file);
  return protection;
}

}  // namespace

SymbolTable::SymbolTable(const link_map& library)
    : library_(&library),
      symbols_(dynamic_table<ElfW(Sym)>(library, DT_SYMTAB), symbol_count(library)),
      names_(dynamic_table<const char>(library, DT_STRTAB)) {}

std::string_view SymbolTable::function_name(const ElfW(Sym) & symbol) const {
  return symbol.st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol.st_info) == STT_FUNC ? names_ + symbol.st_name : "";
}

void* SymbolTable::address_of(const ElfW(Sym) & symbol) const {
  return at_address<void>(library_->l_addr + symbol.st_value);
}

bool SymbolTable::redirect(std::span<const Redirection> redirections) const {
  const auto start = reinterpret_cast<ElfW(Addr)>(symbols_.data());
  const size_t lead = start % getpagesize();
  const auto protect = [&](int protection) {
    return mprotect(at_address<void>(start - lead), lead + symbols_.size_bytes(), protection) == 0;
  };
  const auto usual = protection_at(*library_, start);
  if (!usual || !protect(*usual | PROT_WRITE)) return false;
  for (const auto& [symbol, address] : redirections)
    symbol->st_value = reinterpret_cast<ElfW(Addr)>(address) - library_->l_addr;
  return protect(*usual);
}

}  // namespace ksweep::recording
