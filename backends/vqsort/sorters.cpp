#include "vqsort/sorters.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include <new>

void *sorters_create(int threads)
{
    return new (std::nothrow) hwy::Sorter[threads];
}

void sorters_release(void *sorters)
{
    delete[] static_cast<hwy::Sorter *>(sorters);
}

void sorters_sort(void *library, int thread, item_kind kind, void *items, size_t count)
{
    static_assert(sizeof(wide_item) == sizeof(hwy::uint128_t));
    const hwy::Sorter &sort = static_cast<hwy::Sorter *>(library)[thread];
    switch (kind) {
    case ITEM_U32:
        return sort(static_cast<uint32_t *>(items), count, hwy::SortAscending());
    case ITEM_U64:
        return sort(static_cast<uint64_t *>(items), count, hwy::SortAscending());
    case ITEM_F32:
        return sort(static_cast<float *>(items), count, hwy::SortAscending());
    case ITEM_U128:
        return sort(static_cast<hwy::uint128_t *>(items), count, hwy::SortAscending());
    }
}

const char *sorters_target(void)
{
    const int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
    return hwy::TargetName(targets & -targets);
}
