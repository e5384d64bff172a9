#pragma once

#include <optional>

#include "raster/pipeline/draw.h"
#include "raster/queue.h"

namespace tessera::raster {

// Works out the words that a clear writes. That goes through the IR, and programs clear to the same values
// frame after frame, so the last result for each attachment is kept.
class ClearEncoder {
public:
    ClearOp encode(const Clear& clear, const Target& target);

private:
    struct Request {
        Format format;
        TexelWords valueBits;
        ChannelMask channels;

        bool operator==(const Request&) const = default;
    };

    ClearOp::Fill fillFor(int attachment, Format format, const std::array<float, 4>& value,
                          ChannelMask channels);

    std::array<std::optional<Request>, kAttachments> requests_;
    std::array<ClearOp::Fill, kAttachments> fills_;
};

}  // namespace tessera::raster
