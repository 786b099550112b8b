// A class's next edition, from its bytes until it takes over.
#pragma once

#include <memory>

#include "classfile/class_file.h"
#include "runtime/classes/loader.h"

namespace minispot::jvmti {

// Unless it is committed, it leaves nothing behind. Its handle is in the caller's scope.
class DraftEdition {
 public:
  // Parses, compares and verifies, which may load classes. Fails with what is wrong. The class is linked.
  DraftEdition(JavaThread& thread, Class& klass, ByteSpan bytes, ByteSpan bytes_to_retransform);

  Class& klass() const { return klass_; }
  // With the world stopped; it cannot fail. New calls run the new bodies once compiled code has been invalidated.
  void commit();

 private:
  struct Free {
    void operator()(Loader* owner) const { free_loader(*owner); }
  };

  const ClassFile& parse(ByteSpan bytes) const;
  void verify(JavaThread& thread, const ClassFile& file) const;

  Class& klass_;
  std::unique_ptr<Loader, Free> owner_;
  Handle<Object> holder_;
  ByteSpan bytes_to_retransform_;
};

}  // namespace minispot::jvmti
