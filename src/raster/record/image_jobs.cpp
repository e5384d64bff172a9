#include "raster/record/image_jobs.h"

#include <cstring>

#include "raster/tile/layout.h"

namespace tessera::raster {
namespace {

int bandsOf(const Rect& area) { return tilesTouching(area).height(); }

Rect bandOf(const Rect& area, int band) {
    const int bottom = (tilesTouching(area).bottom + band) * kTileSize;
    return area.intersect({area.left, bottom, area.right, bottom + kTileSize});
}

bool isSmallArea(const Rect& area) { return area.width() * area.height() <= 4 * kTileSize * kTileSize; }

class SettleJob : public Job {
public:
    explicit SettleJob(std::shared_ptr<const ImageUses> images) : images_(std::move(images)) {
        pending_.reserve(images_->size());
    }

    bool isSmall() const noexcept override {
        return std::all_of(images_->begin(), images_->end(), [](const Use<Image>& image) {
            return !image->mayHaveClears() || isSmallArea(image->bounds());
        });
    }

    // Task n is band n of every image that has one.
    int start() noexcept override {
        int bands = 0;
        for (const Use<Image>& image : *images_) {
            if (!image->mayHaveClears() || !image->mayHaveClears().exchange(false) || !image->hasClears())
                continue;
            pending_.push_back(image.get());
            bands = std::max(bands, bandsOf(image->bounds()));
        }
        return bands;
    }

    void work(Tasks& tasks, Workspace&) noexcept override {
        while (const std::optional<int> band = tasks.take())
            for (Image* image : pending_)
                if (*band < bandsOf(image->bounds())) image->prepareRead(bandOf(image->bounds(), *band));
    }

private:
    std::shared_ptr<const ImageUses> images_;
    std::vector<Image*> pending_;
};

class ReadJob : public Job {
public:
    ReadJob(const ImageRef& image, const Rect& area, const DestinationPixels& pixels, FaultLog& faults)
        : image_(image), area_(area), pixels_(pixels), faults_(faults) {}

    bool isSmall() const noexcept override { return isSmallArea(area_); }
    int start() noexcept override { return bandsOf(area_); }

    void work(Tasks& tasks, Workspace&) noexcept override {
        while (const std::optional<int> task = tasks.take()) {
            const Rect band = bandOf(area_, *task);
            DestinationPixels rows = pixels_;
            rows.data += (band.bottom - area_.bottom) * rows.stride;
            image_->prepareRead(band);
            faults_.attempt([&] { packPixels(*image_, band, rows); });
        }
    }

private:
    Use<Image> image_;
    Rect area_;
    DestinationPixels pixels_;
    FaultLog& faults_;
};

class CopyJob : public Job {
public:
    explicit CopyJob(const WordCopy& copy)
        : copy_(copy), source_(copy.source), destination_(copy.destination) {}

    bool isSmall() const noexcept override { return isSmallArea(copy_.area); }

    // Within one image, rows may be both read and written, and then only a fixed order is repeatable.
    bool inPlace() const { return copy_.source == copy_.destination; }

    int start() noexcept override {
        const Rect& area = copy_.area;
        const auto [left, right] =
            std::minmax({nearest(copy_.x, area.left), nearest(copy_.x, area.right - 1)});
        const auto [bottom, top] =
            std::minmax({nearest(copy_.y, area.bottom), nearest(copy_.y, area.top - 1)});
        source_->prepareRead({left, bottom, right + 1, top + 1});
        return inPlace() ? 1 : bandsOf(area);
    }

    void work(Tasks& tasks, Workspace&) noexcept override {
        while (const std::optional<int> task = tasks.take()) {
            const Rect band = inPlace() ? copy_.area : bandOf(copy_.area, *task);
            const Image::PlaneSet planes = ((1 << copy_.planes) - 1) << copy_.firstDestinationPlane;
            destination_->prepareWrite(band, planes);
            for (int plane = 0; plane < copy_.planes; plane++)
                for (int y = band.bottom; y < band.top; y++) copyRow(plane, y);
            destination_->finishWrite(band, planes);
        }
    }

private:
    static int nearest(const AxisMap& map, int pixel) { return static_cast<int>(map.at(pixel)); }

    void copyRow(int plane, int y) const {
        const Rect& area = copy_.area;
        const uint32_t* from = source_->row(copy_.firstSourcePlane + plane, nearest(copy_.y, y));
        uint32_t* to = destination_->row(copy_.firstDestinationPlane + plane, y);
        if (copy_.x.scale == 1) {
            std::memmove(to + area.left, from + nearest(copy_.x, area.left), area.width() * sizeof(uint32_t));
            return;
        }
        for (int x = area.left; x < area.right; x++) to[x] = from[nearest(copy_.x, x)];
    }

    WordCopy copy_;
    Use<Image> source_;
    Use<Image> destination_;
};

class CallJob : public Job {
public:
    CallJob(std::shared_ptr<const ImageUses> images, std::function<void()> function)
        : images_(std::move(images)), function_(std::move(function)) {}

    int start() noexcept override {
        function_();
        return 0;
    }
    void work(Tasks&, Workspace&) noexcept override {}

private:
    std::shared_ptr<const ImageUses> images_;
    std::function<void()> function_;
};

}  // namespace

std::unique_ptr<Job> makeSettleJob(std::shared_ptr<const ImageUses> images) {
    return std::make_unique<SettleJob>(std::move(images));
}

std::unique_ptr<Job> makeReadJob(const ImageRef& image, const Rect& area, const DestinationPixels& pixels,
                                 FaultLog& faults) {
    return std::make_unique<ReadJob>(image, area, pixels, faults);
}

std::unique_ptr<Job> makeCopyJob(const WordCopy& copy) { return std::make_unique<CopyJob>(copy); }

std::unique_ptr<Job> makeCallJob(std::shared_ptr<const ImageUses> images, std::function<void()> function) {
    return std::make_unique<CallJob>(std::move(images), std::move(function));
}

}  // namespace tessera::raster
