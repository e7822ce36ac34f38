package com.acme.work;

import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.StreamObserver;

/** A service on a base class that protoc generated. */
public final class GrpcWork extends HealthGrpc.HealthImplBase {
  public static void main(String[] args) throws Exception {
    InProcessServerBuilder.forName("work").addService(new GrpcWork()).build().start();
    var client = HealthGrpc.newBlockingStub(InProcessChannelBuilder.forName("work").build());
    for (int i = 0; i < Work.CALLS; i++) {
      var unused = client.check(HealthCheckRequest.getDefaultInstance());
    }
    Work.exitWhenDone();
  }

  @Override
  public void check(HealthCheckRequest request, StreamObserver<HealthCheckResponse> responses) {
    responses.onNext(HealthCheckResponse.getDefaultInstance());
    responses.onCompleted();
    Work.done();
  }
}
