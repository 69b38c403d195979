/* The sort behind device_sort.h, for any type of key. */
#ifndef BACKENDS_CUB_DEVICE_SORT_CUH
#define BACKENDS_CUB_DEVICE_SORT_CUH

#include "cub/device_sort.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

template <typename Key>
cudaError_t sort_buffers(device_sort *sort, cub::DoubleBuffer<Key> &keys,
                         cub::DoubleBuffer<uint32_t> &values)
{
    constexpr int BITS = 8 * sizeof(Key);
    void *space = sort->workspace;
    size_t &bytes = sort->workspace_bytes;
    const int *starts = sort->offsets;
    const bool has_values = values.Current() != nullptr;
    if (starts == nullptr)
        return has_values ? cub::DeviceRadixSort::SortPairs(space, bytes, keys, values, sort->count,
                                                            0, BITS, sort->stream)
                          : cub::DeviceRadixSort::SortKeys(space, bytes, keys, sort->count, 0, BITS,
                                                           sort->stream);
    if (sort->is_adaptive)
        return has_values ? cub::DeviceSegmentedSort::SortPairs(space, bytes, keys, values,
                                                                sort->count, sort->segments, starts,
                                                                starts + 1, sort->stream)
                          : cub::DeviceSegmentedSort::SortKeys(space, bytes, keys, sort->count,
                                                               sort->segments, starts, starts + 1,
                                                               sort->stream);
    return has_values
               ? cub::DeviceSegmentedRadixSort::SortPairs(space, bytes, keys, values, sort->count,
                                                          sort->segments, starts, starts + 1, 0,
                                                          BITS, sort->stream)
               : cub::DeviceSegmentedRadixSort::SortKeys(space, bytes, keys, sort->count,
                                                         sort->segments, starts, starts + 1, 0,
                                                         BITS, sort->stream);
}

/* An odd number of passes leaves the result in the spare buffer. */
template <typename Item>
cudaError_t bring_home(const device_sort *sort, cub::DoubleBuffer<Item> &items)
{
    if (items.selector == 0 || items.d_buffers[0] == nullptr)
        return cudaSuccess;
    return cudaMemcpyAsync(items.d_buffers[0], items.d_buffers[1], sort->count * sizeof(Item),
                           cudaMemcpyDeviceToDevice, sort->stream);
}

template <typename Key> cudaError_t sort_in_place(device_sort *sort, void *keys, uint32_t *values)
{
    cub::DoubleBuffer<Key> key_buffers(static_cast<Key *>(keys),
                                       static_cast<Key *>(sort->spare_keys));
    cub::DoubleBuffer<uint32_t> value_buffers(values, static_cast<uint32_t *>(sort->spare_values));
    cudaError_t error = sort_buffers(sort, key_buffers, value_buffers);
    if (error != cudaSuccess || sort->workspace == nullptr)
        return error;
    error = bring_home(sort, key_buffers);
    return error != cudaSuccess ? error : bring_home(sort, value_buffers);
}

#endif
