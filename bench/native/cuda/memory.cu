/* Implements in CUDA C the single-kernel workloads whose time goes to reading and writing memory. */
#include "cell.cuh"

enum { SIZE = 2048, KEY_COUNT = 1 << 20 };

KERNEL(float, matvec, (floats matrix, floats vector), (matrix, vector)) {
    float sum = 0;
    for (int i = 0; i < SIZE; i++)
        sum += matrix[x * SIZE + i] * vector[i];
    return sum;
}

KERNEL(float, life, (floats cells), (cells)) {
    float alive = cells[y * SIZE + x], neighbours = -alive;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            neighbours += cells[((y + j) & (SIZE - 1)) * SIZE + ((x + i) & (SIZE - 1))];
    return neighbours == 3 || (neighbours == 2 && alive == 1);
}

KERNEL(float, transpose, (floats matrix), (matrix)) {
    return matrix[x * SIZE + y];
}

KERNEL(float, saxpy, (float a, floats xs, floats ys), (a, xs, ys)) {
    return a * xs[x] + ys[x];
}

KERNEL(float, binary_search, (floats sorted, floats keys), (sorted, keys)) {
    float key = keys[x];
    unsigned low = 0, high = KEY_COUNT;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
