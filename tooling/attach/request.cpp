#include "tooling/attach/request.h"

#include <charconv>
#include <utility>

#include "base/sizes.h"
#include "base/text.h"

namespace minispot {
namespace {

using RequestState = AttachRequest::State;

constexpr size_t kLongestNumber = 10;
constexpr size_t kLongestOperation = 16;
constexpr size_t kLongestFirstVersionArgument = 1024;
constexpr size_t kFirstVersionArguments = 3;
constexpr size_t kLargestRequest = 256 * kKiB;

// Once a text is missing or too long, all the rest are empty.
struct RequestReader {
  std::string take(size_t longest) {
    if (state != RequestState::Complete) return "";
    const size_t length = std::min(rest.find('\0'), rest.size());
    if (length > longest || length == rest.size()) {
      state = length > longest ? RequestState::Malformed : RequestState::Incomplete;
      return "";
    }
    return std::string(std::exchange(rest, rest.substr(length + 1)).substr(0, length));
  }

  std::string_view rest;
  RequestState state = RequestState::Complete;
};

AttachRequest read_first_version(RequestReader& in) {
  AttachRequest request = {.operation = in.take(kLongestOperation)};
  while (request.arguments.size() < kFirstVersionArguments)
    request.arguments.push_back(in.take(kLongestFirstVersionArgument));
  request.state = in.state;
  return request;
}

AttachRequest read_second_version(RequestReader& in) {
  const std::string digits = in.take(kLongestNumber);
  if (in.state != RequestState::Complete) return {in.state};
  size_t size = 0;
  const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), size).ptr;
  if (*end != '\0' || size == 0 || size > kLargestRequest) return {RequestState::Malformed};
  if (in.rest.size() < size) return {RequestState::Incomplete};
  if (in.rest[size - 1] != '\0') return {RequestState::Malformed};
  const std::vector<std::string_view> texts = split(in.rest.substr(0, size - 1), '\0');
  // Options for the answer may follow the operation's name. The VM offers none.
  return {
      RequestState::Complete, std::string(texts[0].substr(0, texts[0].find(' '))), {texts.begin() + 1, texts.end()}};
}

}  // namespace

AttachRequest parse_attach_request(std::string_view bytes) {
  RequestReader in = {bytes};
  const std::string version = in.take(kLongestNumber);
  if (in.state != RequestState::Complete) return {in.state};
  if (version == "1") return read_first_version(in);
  return version == "2" ? read_second_version(in) : AttachRequest{RequestState::OfUnknownVersion};
}

}  // namespace minispot
