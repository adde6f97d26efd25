// Streams, events, host functions and the stream memory operations.
#include "../probe.h"

static void values(CUstream stream) {
  CUdeviceptr data = 0;
  unsigned long long* flag = nullptr;
  unsigned pageable = 0;
  OK(cuMemAlloc(&data, 16));
  OK(cuMemsetD8(data, 0, 16));
  OK(cuMemAllocHost((void**)&flag, 8));
  *flag = 0;
  TRY(cuStreamWriteValue32(stream, data + 2, 1, 0));
  TRY(cuStreamWriteValue64(stream, data + 4, 1, 0));
  TRY(cuStreamWriteValue32(stream, data, 1, 64));
  TRY(cuStreamWriteValue32(stream, CUdeviceptr(&pageable), 1, 0));
  TRY(cuStreamWaitValue32(stream, data, 0, 64));
  TRY(cuStreamWaitValue32(stream, data, 0, CU_STREAM_WAIT_VALUE_FLUSH));

  // Each of these holds already. The comparison wraps around.
  TRY(cuStreamWriteValue64(stream, data, 0x500000003, 0));
  TRY(cuStreamWaitValue32(stream, data, 0xfffffff0, CU_STREAM_WAIT_VALUE_GEQ));
  TRY(cuStreamWaitValue64(stream, data, 0x500000003, CU_STREAM_WAIT_VALUE_EQ));
  TRY(cuStreamWaitValue32(stream, data + 4, 6, CU_STREAM_WAIT_VALUE_AND));
  TRY(cuStreamWaitValue32(stream, data, 0xfffffff0, CU_STREAM_WAIT_VALUE_NOR));

  CUstreamBatchMemOpParams operations[2] = {};
  operations[0].waitValue.operation = CU_STREAM_MEM_OP_WAIT_VALUE_64;
  operations[0].waitValue.address = CUdeviceptr(flag);
  operations[0].waitValue.value64 = 7;
  operations[1].writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32;
  operations[1].writeValue.address = data + 8;
  operations[1].writeValue.value = 42;
  TRY(cuStreamBatchMemOp(stream, 2, operations, 1));
  TRY(cuStreamBatchMemOp(stream, 0, operations, 0));
  TRY(cuStreamBatchMemOp(stream, 2, operations, 0));
  const CUresult waiting = cuStreamQuery(stream);
  __atomic_store_n(flag, 9, __ATOMIC_RELEASE);
  TRY(waiting);
  TRY(cuStreamSynchronize(stream));
  VALUE(wordAt(data + 4) * 100 + wordAt(data + 8));
}

int main() {
  CUcontext context = start(), owner = nullptr;
  CUstream stream = nullptr, other = nullptr;
  CUevent first = nullptr, last = nullptr;
  int priority = 0;
  float milliseconds = 0;
  TRY(cuStreamCreate(&stream, 2));
  TRY(cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -99));
  TRY(cuStreamGetPriority(stream, &priority));
  VALUE(priority);
  TRY(cuStreamGetCtx(stream, &owner));
  VALUE(owner == context);
  TRY(cuStreamGetCtx(nullptr, &owner));
  VALUE(owner == context);
  TRY(cuStreamDestroy(nullptr));
  TRY(cuStreamDestroy(CU_STREAM_PER_THREAD));

  CUstreamAttrValue value = {};
  value.syncPolicy = CU_SYNC_POLICY_YIELD;
  OK(cuStreamCreate(&other, 0));
  TRY(cuStreamSetAttribute(stream, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value));
  TRY(cuStreamCopyAttributes(other, stream));
  TRY(cuStreamGetAttribute(other, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY, &value));
  VALUE(value.syncPolicy);
  TRY(cuStreamGetPriority(other, &priority));
  VALUE(priority);

  OK(cuEventCreate(&first, 0));
  OK(cuEventCreate(&last, 0));
  TRY(cuEventElapsedTime(&milliseconds, first, last));
  TRY(cuEventRecord(nullptr, stream));
  TRY(cuEventRecord(first, stream));
  int order = 0;
  TRY(cuLaunchHostFunc(stream, [](void* at) { *(int*)at += 1; }, &order));
  TRY(cuStreamAddCallback(
      stream, [](CUstream, CUresult status, void* at) { *(int*)at *= 10 + status; }, &order, 0));
  TRY(cuEventRecord(last, stream));
  TRY(cuEventSynchronize(last));
  TRY(cuEventElapsedTime(&milliseconds, first, last));
  VALUE(order);

  OK(cuCtxPopCurrent(nullptr));
  TRY(cuStreamSynchronize(stream));
  TRY(cuEventRecord(last, stream));
  TRY(cuEventSynchronize(last));
  TRY(cuEventDestroy(last));
  TRY(cuStreamDestroy(other));
  OK(cuCtxPushCurrent(context));
  values(stream);
}
