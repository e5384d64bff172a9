// Jobs that work on images' rows directly, a row of tiles to each task.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "raster/image.h"
#include "raster/jobs/job.h"
#include "raster/pipeline/draw.h"
#include "raster/pixels/transfer.h"

namespace tessera::raster {

using ImageUses = std::vector<Use<Image>>;

// Carries out the clears that are still only flags, so that all the images' rows are current.
std::unique_ptr<Job> makeSettleJob(std::shared_ptr<const ImageUses> images);

std::unique_ptr<Job> makeReadJob(const ImageRef& image, const Rect& area, const DestinationPixels& pixels,
                                 FaultLog& faults);

// Where the centre of destination pixel n falls in the source, along one axis.
struct AxisMap {
    double scale = 1;
    double offset = 0;

    double at(int pixel) const { return (pixel + 0.5) * scale + offset; }
};

// Copies words as they are, from the nearest source pixel, which for all of `area` is inside the source.
struct WordCopy {
    ImageRef source;
    ImageRef destination;
    Rect area;
    AxisMap x, y;
    int firstSourcePlane = 0;
    int firstDestinationPlane = 0;
    int planes = 1;
};

std::unique_ptr<Job> makeCopyJob(const WordCopy& copy);

// Calls `function` while `images` count as in use.
std::unique_ptr<Job> makeCallJob(std::shared_ptr<const ImageUses> images, std::function<void()> function);

}  // namespace tessera::raster
