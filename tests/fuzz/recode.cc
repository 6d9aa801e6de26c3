// Google's side of ./compare. Answers each line "recode TYPE HEX" with "ok HEX" or "error".
#include <absl/strings/escaping.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>

#include <iostream>
#include <memory>

namespace protobuf = google::protobuf;

int main() {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  const auto* pool = protobuf::DescriptorPool::generated_pool();
  auto* factory = protobuf::MessageFactory::generated_factory();
  for (std::string operation, name, hex; std::cin >> operation >> name && std::getline(std::cin, hex);) {
    const protobuf::Descriptor* type = pool->FindMessageTypeByName("vectors." + name);
    std::string input, output;
    if (type == nullptr || !absl::HexStringToBytes(hex.substr(1), &input)) return 2;
    std::unique_ptr<protobuf::Message> message(factory->GetPrototype(type)->New());
    if (!message->ParsePartialFromString(input) || !message->IsInitialized()) {
      std::cout << "error\n";
      continue;
    }
    {
      protobuf::io::StringOutputStream stream(&output);
      protobuf::io::CodedOutputStream coded(&stream);
      coded.SetSerializationDeterministic(true);
      if (!message->SerializeToCodedStream(&coded)) return 2;
    }
    std::cout << "ok " << absl::BytesToHexString(output) << "\n";
  }
}
