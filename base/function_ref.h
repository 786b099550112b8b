// A borrowed callable, for visitors: no allocation, and no template in the callee.
#pragma once

#include <type_traits>
#include <utility>

namespace minispot {

template <typename Signature>
class FunctionRef;

// Valid only while the callable lives, so use it for parameters and do not store it.
template <typename Result, typename... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <typename Callable>
    requires(!std::is_same_v<std::remove_cvref_t<Callable>, FunctionRef> && std::is_invocable_v<Callable&, Args...>)
  FunctionRef(Callable&& callable)
      : callable_(const_cast<void*>(static_cast<const void*>(&callable))), invoke_([](void* erased, Args... arguments) {
          auto& target = *static_cast<std::remove_reference_t<Callable>*>(erased);
          return static_cast<Result>(target(std::forward<Args>(arguments)...));
        }) {}

  Result operator()(Args... arguments) const { return invoke_(callable_, std::forward<Args>(arguments)...); }

 private:
  void* callable_;
  Result (*invoke_)(void*, Args...);
};

}  // namespace minispot
