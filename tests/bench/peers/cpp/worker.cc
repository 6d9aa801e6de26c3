// Google's C++ library and upb as a worker of the benchmark, for one workload. harness/src/lib.rs describes the
// command line and the protocol. ROOT is the workload's C++ class, and ROOT_TABLE its upb table.

#include <time.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "google/protobuf/dynamic_message.h"
#include "google/protobuf/io/coded_stream.h"
#include "google/protobuf/json/json.h"
// The generated code joins this translation unit so that it can be inlined, as Rust's can.
#include "schema.pb.cc"
#include "schema.upb_minitable.h"
#include "upb/wire/decode.h"
#include "upb/wire/encode.h"

namespace {

using google::protobuf::Arena;
using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

// Arenas start on a reused block of this size, so that in the steady state they do not call malloc.
constexpr size_t kBlockSize = 32 << 20;
constexpr int kUpbOptions =
    kUpb_DecodeOption_AliasString | kUpb_DecodeOption_CheckRequired | kUpb_DecodeOption_AlwaysValidateUtf8;

void Require(bool holds, const char* what) {
  if (holds) return;
  std::cerr << "expected " << what << "\n";
  std::exit(1);
}

std::vector<std::string> ReadPayloads(const char* path) {
  std::ifstream file(path, std::ios::binary);
  Require(file.good(), "a readable INPUT");
  std::string bytes(std::istreambuf_iterator<char>(file), {});
  CodedInputStream input(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  std::vector<std::string> payloads;
  for (uint32_t length; input.ReadVarint32(&length);) {
    Require(input.ReadString(&payloads.emplace_back(), length), "a whole record");
  }
  return payloads;
}

// Takes each result, so that the compiler cannot leave out the work. In a check it also records it.
struct Output {
  std::ofstream* file = nullptr;

  template <class Encode>
  void Take(const void* result, Encode encode) {
    asm volatile("" : : "r"(result) : "memory");
    if (file != nullptr) Record(encode());
  }

  void Record(std::string_view record) {
    uint8_t prefix[5];
    file->write(reinterpret_cast<char*>(prefix), CodedOutputStream::WriteVarint32ToArray(record.size(), prefix) - prefix);
    *file << record;
  }

  void Message(const ROOT& message) {
    Take(&message, [&] { return message.SerializeAsString(); });
  }
};

uint64_t CpuNanoseconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * uint64_t{1000000000} + now.tv_nsec;
}

// Runs `operation` on each of `inputs`, as the command line or the driver asks.
template <class Input, class Operation>
void Serve(const char* alone, const std::vector<Input>& inputs, Operation operation) {
  auto run = [&](size_t passes, Output output) __attribute__((noinline)) {
    uint64_t start = CpuNanoseconds();
    while (passes-- > 0) {
      for (const Input& input : inputs) operation(input, output);
    }
    return CpuNanoseconds() - start;
  };
  if (alone != nullptr) {
    std::cout << run(std::stoul(alone), {}) << std::endl;
    return;
  }
  for (std::string command, argument; std::cin >> command >> std::ws && std::getline(std::cin, argument);) {
    if (command == "time") {
      std::cout << run(std::stoul(argument), {}) << std::endl;
    } else {
      std::ofstream file(argument, std::ios::binary);
      run(1, {&file});
      Require(command == "check" && file.flush().good(), "`check PATH` with a writable PATH");
      std::cout << "ok" << std::endl;
    }
  }
}

void Parse(ROOT& message, const std::string& payload) { Require(message.ParseFromString(payload), "a valid payload"); }

upb_Message* UpbDecode(const std::string& payload, upb_Arena* arena) {
  upb_Message* message = upb_Message_New(&ROOT_TABLE, arena);
  auto status = upb_Decode(payload.data(), payload.size(), message, &ROOT_TABLE, nullptr, kUpbOptions, arena);
  Require(status == kUpb_DecodeStatus_Ok, "a valid payload");
  return message;
}

std::string_view UpbEncode(const upb_Message* message, upb_Arena* arena) {
  char* bytes;
  size_t size;
  Require(upb_Encode(message, &ROOT_TABLE, 0, arena, &bytes, &size) == kUpb_EncodeStatus_Ok, "upb to encode");
  return {bytes, size};
}

}  // namespace

int main(int argc, char** argv) {
  Require(argc == 3 || argc == 4, "WORKER CODEC.JOB INPUT [PASSES]");
  const std::string job = argv[1];
  const std::vector<std::string> payloads = ReadPayloads(argv[2]);
  const char* alone = argv[3];
  char* block = static_cast<char*>(std::malloc(kBlockSize));
  auto on_payloads = [&](auto operation) { Serve(alone, payloads, operation); };
  auto upb_decode = [](const std::string& payload, upb_Arena* arena, Output& output) {
    upb_Message* message = UpbDecode(payload, arena);
    output.Take(message, [&] { return UpbEncode(message, arena); });
  };
  auto parse = [](ROOT& message, const std::string& payload, Output& output) {
    Parse(message, payload);
    output.Message(message);
  };

  // The factory makes messages from the descriptor alone, and does not use the generated class.
  google::protobuf::DynamicMessageFactory factory;
  const google::protobuf::Message* prototype = nullptr;
  if (job.rfind("dynamic.", 0) == 0) prototype = factory.GetPrototype(ROOT::descriptor());
  auto parse_dynamic = [&](const std::string& payload, Arena& arena) {
    google::protobuf::Message* message = prototype->New(&arena);
    Require(message->ParseFromString(payload), "a valid payload");
    return message;
  };
  auto decode_dynamic = [&](const std::string& payload, Arena& arena, Output& output) {
    google::protobuf::Message* message = parse_dynamic(payload, arena);
    output.Take(message, [&] { return message->SerializeAsString(); });
  };

  if (job == "owned.decode") {
    on_payloads([&](auto& payload, Output& output) {
      ROOT message;
      parse(message, payload, output);
    });
  } else if (job == "reuse.decode") {
    ROOT message;
    on_payloads([&](auto& payload, Output& output) { parse(message, payload, output); });
  } else if (job == "arena.decode") {
    Arena arena(block, kBlockSize);
    on_payloads([&](auto& payload, Output& output) {
      arena.Reset();
      parse(*Arena::Create<ROOT>(&arena), payload, output);
    });
  } else if (job == "upb.decode") {
    on_payloads([&](auto& payload, Output& output) {
      upb_Arena* arena = upb_Arena_Init(block, kBlockSize, &upb_alloc_global);
      upb_decode(payload, arena, output);
      upb_Arena_Free(arena);
    });
  } else if (job == "dynamic.decode") {
    Arena arena(block, kBlockSize);
    on_payloads([&](auto& payload, Output& output) {
      arena.Reset();
      decode_dynamic(payload, arena, output);
    });
  } else if (job == "dynamic.transcode") {
    Arena arena(block, kBlockSize);
    on_payloads([&](auto& payload, Output& output) {
      arena.Reset();
      std::string json;
      Require(google::protobuf::json::MessageToJsonString(*parse_dynamic(payload, arena), &json).ok(), "JSON");
      output.Take(json.data(), [&] { return json; });
    });
  } else if (job == "owned.encode") {
    std::vector<ROOT> messages(payloads.size());
    for (size_t i = 0; i < payloads.size(); i++) Parse(messages[i], payloads[i]);
    Serve(alone, messages, [](const ROOT& message, Output& output) {
      std::string bytes = message.SerializeAsString();
      output.Take(bytes.data(), [&] { return bytes; });
    });
  } else if (job == "upb.encode") {
    upb_Arena* home = upb_Arena_New();
    std::vector<upb_Message*> messages;
    for (const std::string& payload : payloads) messages.push_back(UpbDecode(payload, home));
    Serve(alone, messages, [&](const upb_Message* message, Output& output) {
      upb_Arena* arena = upb_Arena_Init(block, kBlockSize, &upb_alloc_global);
      // The job is to give bytes that the caller owns, so they leave the reused block.
      std::string bytes(UpbEncode(message, arena));
      upb_Arena_Free(arena);
      output.Take(bytes.data(), [&] { return bytes; });
    });
  } else if (job == "owned.hold") {
    // The `hold` jobs free nothing, for the driver to read the peak of memory.
    on_payloads([&](auto& payload, Output& output) { parse(*new ROOT, payload, output); });
  } else if (job == "arena.hold") {
    Arena arena;
    on_payloads([&](auto& payload, Output& output) { parse(*Arena::Create<ROOT>(&arena), payload, output); });
  } else if (job == "dynamic.hold") {
    Arena arena;
    on_payloads([&](auto& payload, Output& output) { decode_dynamic(payload, arena, output); });
  } else {
    Require(job == "upb.hold", "a job that this worker has");
    upb_Arena* arena = upb_Arena_New();
    on_payloads([&](auto& payload, Output& output) { upb_decode(payload, arena, output); });
  }
}
