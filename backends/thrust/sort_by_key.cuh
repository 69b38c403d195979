/* The sort behind sort_by_key.h, for any type of key. */
#ifndef BACKENDS_THRUST_SORT_BY_KEY_CUH
#define BACKENDS_THRUST_SORT_BY_KEY_CUH

#include "thrust/sort_by_key.h"

#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sort.h>

#include <new>

struct pool_allocator {
    using value_type = char;
    struct pool *pool;

    char *allocate(std::ptrdiff_t bytes)
    {
        void *memory = pool_take(pool, bytes);
        if (memory == nullptr)
            throw std::bad_alloc();
        return static_cast<char *>(memory);
    }

    void deallocate(char *memory, size_t)
    {
        pool_return(pool, memory);
    }
};

template <typename Key> xo_status sort_arrays(const thrust_sort *sort, const xo_call *arrays)
{
    Key *keys = static_cast<Key *>(arrays->operand[XO_SORT_KEYS]), *end = keys + sort->count;
    auto *values = static_cast<uint32_t *>(arrays->operand[XO_SORT_VALUES]);
    auto *values2 = static_cast<xo_sort_value2 *>(arrays->operand[XO_SORT_VALUES2]);
    pool_allocator allocator{sort->pool};
    const auto policy = thrust::cuda::par_nosync(allocator).on(sort->stream);
    try {
        if (values == nullptr)
            thrust::sort(policy, keys, end);
        else if (values2 == nullptr)
            thrust::sort_by_key(policy, keys, end, values);
        else
            thrust::sort_by_key(policy, keys, end,
                                thrust::make_zip_iterator(thrust::make_tuple(values, values2)));
    } catch (const std::bad_alloc &) {
        return xo_fail(XO_OUT_OF_MEMORY, "Thrust: no GPU memory for its temporary arrays");
    } catch (const std::exception &error) {
        return xo_fail(XO_ERROR, "Thrust: %s", error.what());
    }
    return xo_ok();
}

#endif
