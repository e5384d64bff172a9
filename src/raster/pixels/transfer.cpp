#include "raster/pixels/transfer.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/float_mode.h"
#include "base/process_cache.h"
#include "base/settings.h"
#include "raster/pipeline/variant_cache.h"
#include "raster/pixels/conversion.h"
#include "shader_vm/kernel.h"

namespace tessera::raster {
namespace {

using Direction = Conversion::Direction;

struct Converter {
    explicit Converter(const Conversion& conversion)
        : key(conversion), kernel(vm::compile(buildConversion(key), settings().backend, settings().isa)) {}

    Conversion key;
    std::unique_ptr<vm::Kernel> kernel;
};

bool hasSameBytes(PixelLayout layout, Format format) {
    if (layout.type != PixelType::Uint8) return false;
    if (layout.channels == Channels::Rgba) return format == Format::Rgba8 || format == Format::Srgb8Alpha8;
    return layout.channels == Channels::Bgra && (format == Format::Bgra8 || format == Format::Sbgr8Alpha8);
}

// Rows of one of the kernel's arguments: the program's pixels, or a plane.
struct Stream {
    std::byte* firstRow;
    ptrdiff_t stride;
    size_t pixelBytes;
    bool isWritten;

    std::byte* at(size_t x, int y) const { return firstRow + y * stride + x * pixelBytes; }
};

// Converts a rectangle. The kernel runs in place over the whole items of each row. What is left of the rows
// is collected in a buffer, so that narrow images too fill their vectors.
class Transfer {
public:
    Transfer(const Conversion& conversion, const Stream& pixels, const Image& image, const Rect& area)
        : converter_(processCache<VariantCache<Conversion, Converter>>().get(conversion)),
          itemPixels_(pixelsPerItem(conversion.layout)),
          streams_{pixels},
          width_(area.width()),
          height_(area.height()) {
        for (int plane = 0; plane < infoOf(image.format()).planes; ++plane) {
            streams_.push_back({reinterpret_cast<std::byte*>(image.row(plane, area.bottom) + area.left),
                                image.pitch() * ptrdiff_t{sizeof(uint32_t)}, sizeof(uint32_t),
                                !pixels.isWritten});
        }
    }

    void run() const {
        const size_t wholeItems = width_ / itemPixels_;
        for (int y = 0; y < height_ && wholeItems != 0; ++y) convert(streams_, y, wholeItems);
        if (width_ % itemPixels_ != 0) convertRemainders(wholeItems * itemPixels_);
    }

private:
    static constexpr size_t kBufferPixels = 4 * size_t{kMaxPixelsPerItem};

    size_t itemsFor(size_t pixels) const { return (pixels + itemPixels_ - 1) / itemPixels_; }

    void convert(const std::vector<Stream>& streams, int y, size_t items) const {
        vm::Arguments arguments{};
        for (size_t i = 0; i < streams.size(); ++i) arguments[i] = streams[i].at(0, y);
        converter_->kernel->run(arguments, items);
    }

    void convertRemainders(size_t left) const {
        const size_t width = width_ - left;
        const int batchRows = std::min(height_, static_cast<int>(kBufferPixels / width));
        const size_t batchPixels = itemsFor(width * batchRows) * itemPixels_;

        std::vector<std::byte> memory(batchPixels *
                                      (streams_[0].pixelBytes + sizeof(uint32_t) * (streams_.size() - 1)));
        std::vector<Stream> buffers = streams_;
        std::byte* next = memory.data();
        for (Stream& buffer : buffers) {
            buffer.firstRow = next;
            buffer.stride = static_cast<ptrdiff_t>(width * buffer.pixelBytes);
            next += batchPixels * buffer.pixelBytes;
        }

        for (int bottom = 0; bottom < height_; bottom += batchRows) {
            const int rows = std::min(batchRows, height_ - bottom);
            const auto copy = [&](bool results) {
                for (size_t i = 0; i < streams_.size(); ++i) {
                    for (int y = 0; y < rows && streams_[i].isWritten == results; ++y) {
                        std::byte* real = streams_[i].at(left, bottom + y);
                        std::byte* buffered = buffers[i].at(0, y);
                        std::memcpy(results ? real : buffered, results ? buffered : real, buffers[i].stride);
                    }
                }
            };
            copy(false);
            convert(buffers, 0, itemsFor(width * rows));
            copy(true);
        }
    }

    std::shared_ptr<const Converter> converter_;
    size_t itemPixels_;
    std::vector<Stream> streams_;
    size_t width_;
    int height_;
};

template <typename Byte>
void transfer(Direction direction, const PixelRows<Byte>& rows, const Image& image, const Rect& area) {
    if (area.empty()) return;
    const Stream pixels{const_cast<std::byte*>(rows.data), rows.stride,
                        static_cast<size_t>(bytesPerPixel(rows.layout)), direction == Direction::Pack};
    if (!hasSameBytes(rows.layout, image.format())) {
        const ScopedFloatMode floatMode;
        Transfer({direction, rows.layout, image.format()}, pixels, image, area).run();
        return;
    }
    for (int y = 0; y < area.height(); ++y) {
        void* stored = image.row(0, area.bottom + y) + area.left;
        void* given = pixels.at(0, y);
        std::memcpy(pixels.isWritten ? given : stored, pixels.isWritten ? stored : given,
                    area.width() * sizeof(uint32_t));
    }
}

}  // namespace

void unpackPixels(const SourcePixels& from, Image& to, const Rect& area) {
    transfer(Direction::Unpack, from, to, area);
}

void packPixels(const Image& from, const Rect& area, const DestinationPixels& to) {
    transfer(Direction::Pack, to, from, area);
}

}  // namespace tessera::raster
