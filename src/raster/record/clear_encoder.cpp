#include "raster/record/clear_encoder.h"

namespace tessera::raster {

ClearOp ClearEncoder::encode(const Clear& clear, const Target& target) {
    ClearOp op{clear.area.intersect({0, 0, target.width, target.height})};
    for (int output = 0; output < kDepthAttachment; output++) {
        if (const ImageRef& image = target.colors[output]; image && clear.color)
            op.fills[output] = fillFor(output, image->format(), *clear.color, clear.colorMask);
    }
    if (clear.depth && target.depth)
        op.fills[kDepthAttachment] = {
            fillFor(kDepthAttachment, target.depth->format(), {*clear.depth}, kAllChannels).words, {~0U}};
    if (clear.stencil && target.stencil)
        op.fills[kStencilAttachment] = {{*clear.stencil},
                                        {clear.stencilMask == 0xff ? ~0U : clear.stencilMask}};
    return op;
}

ClearOp::Fill ClearEncoder::fillFor(int attachment, Format format, const std::array<float, 4>& value,
                                    ChannelMask channels) {
    const Request request{format, std::bit_cast<TexelWords>(value), channels};
    if (requests_[attachment] != request) {
        fills_[attachment] = {raster::encode(format, value), channelBits(format, channels)};
        requests_[attachment] = request;
    }
    return fills_[attachment];
}

}  // namespace tessera::raster
