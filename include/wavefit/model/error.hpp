#pragma once

#include "wavefit/model/violation.hpp"

#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace wavefit {

/// Everything that wavefit throws for bad input, a refusal or a failed HIP call.
class Error : public std::runtime_error {
  public:
    explicit Error(const std::string& message);
    explicit Error(const Violation& violation);
    explicit Error(const Violations& violations, const std::string& remark = "");

    /// Empty for faults that are no rule's, such as a corrupt file or an unknown name.
    [[nodiscard]] const Violations& violations() const { return violations_; }

  private:
    Violations violations_;
};

/// What a `try_` function returns: a value, or the rules that rule it out.
template <class T> class [[nodiscard]] Result {
  public:
    Result(const T& value) : outcome_(value) {}
    Result(const Violations& violations) : outcome_(violations) {}

    explicit operator bool() const { return outcome_.index() == 0; }

    /// Throws `Error` if there is no value.
    [[nodiscard]] const T& value() const& {
        if (!*this) {
            throw Error(violations());
        }
        return std::get<0>(outcome_);
    }
    [[nodiscard]] T value() && { return std::as_const(*this).value(); }
    const T* operator->() const { return &value(); }

    /// Empty if there is a value.
    [[nodiscard]] Violations violations() const {
        return *this ? Violations() : std::get<1>(outcome_);
    }

  private:
    std::variant<T, Violations> outcome_;
};

/// The same where success has no value.
template <> class [[nodiscard]] Result<void> {
  public:
    Result(const Violations& violations) : violations_(violations) {}

    explicit operator bool() const { return violations_.empty(); }
    [[nodiscard]] Violations violations() const { return violations_; }

  private:
    Violations violations_;
};

} // namespace wavefit
