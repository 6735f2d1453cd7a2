// The records of protocol.h, on a stream.
#ifndef SW_LLVM_PROBE_OUTPUT_H
#define SW_LLVM_PROBE_OUTPUT_H

#include "core/llvm/probe/versions.h"
#include "core/llvm/protocol.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/raw_ostream.h>

namespace probe {

constexpr uint32_t NONE = SW_PROBE_NONE;

// A payload. Its structs are zeroed before they are filled, so equal code gives equal bytes.
struct Record {
    std::string bytes;

    template <typename T> Record &add(const T &item) {
        bytes.append(reinterpret_cast<const char *>(&item), sizeof item);
        return *this;
    }
    template <typename T> Record &add_all(const std::vector<T> &items) {
        if (!items.empty())
            bytes.append(reinterpret_cast<const char *>(items.data()), items.size() * sizeof(T));
        return *this;
    }
};

class Output {
  public:
    explicit Output(raw_ostream &out) : out(out) {}

    // Returns its number among the records of its kind.
    uint32_t write(SwProbeKind kind, StringRef payload) {
        SwProbeHeader header = {kind, static_cast<uint32_t>(payload.size())};
        out.write(reinterpret_cast<const char *>(&header), sizeof header) << payload;
        out.write_zeros(-header.bytes % 4);
        return counts[kind]++;
    }

    uint32_t text(StringRef chars) {
        auto [entry, is_new] = texts.try_emplace(chars, 0);
        if (is_new)
            entry->second = write(SW_PROBE_TEXT, StringRef(entry->getKeyData(), chars.size() + 1));
        return entry->second;
    }

    void flush() { out.flush(); }

  private:
    raw_ostream &out;
    StringMap<uint32_t> texts;
    uint32_t counts[SW_PROBE_FINISHED + 1] = {};
};

} // namespace probe

#endif
