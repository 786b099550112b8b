// The format checks of JVMS 4.8 that go beyond what parsing needs. Trusted classes skip them.
// Each throws a ClassFileError.
#pragma once

#include "classfile/class_file.h"

namespace minispot {

// Of the entries' references to one another, and of their text. The rest of the parser relies on it.
void check_pool(const PoolView& pool, uint16_t major_version);
// Of the class and its members: flags, names, descriptors and duplicates.
void check_declarations(const ClassFile& file);
// Of every attribute that the VM reads.
void check_attributes(const ClassFile& file);

// The flags that count, of those written for a class or an inner class. Refuses a module.
AccessFlags class_flags(uint16_t written, uint16_t version, std::string_view class_name);
bool is_legal_for_class(AccessFlags access, uint16_t version);

// For a "Field" or a "Method" whose descriptor is illegal.
[[noreturn]] void refuse_descriptor(std::string_view what, std::string_view name, std::string_view descriptor);

// An entry that `ldc` or a bootstrap argument may name.
bool is_loadable(PoolTag tag);

}  // namespace minispot
