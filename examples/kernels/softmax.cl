// The softmax of each row, by one work-group.

// Every work-item gets the sum, or the maximum.
float across_group(float value, bool is_sum, __local float* partial) {
  const int item = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  partial[item] = value;
  for (int step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) partial[item] = is_sum ? partial[item] + partial[item + step] : fmax(partial[item], partial[item + step]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return partial[0];
}

__kernel void softmax(long columns, __global const float* x, long x_stride, __global float* y, long y_stride,
                      __local float* partial) {
  const long first = get_local_id(0), step = get_local_size(0);
  x += get_group_id(0) * x_stride;
  y += get_group_id(0) * y_stride;
  float largest = -INFINITY;
  for (long j = first; j < columns; j += step) largest = fmax(largest, x[j]);
  largest = across_group(largest, false, partial);
  float sum = 0;
  for (long j = first; j < columns; j += step) sum += exp(x[j] - largest);
  sum = across_group(sum, true, partial);
  for (long j = first; j < columns; j += step) y[j] = exp(x[j] - largest) / sum;
}
