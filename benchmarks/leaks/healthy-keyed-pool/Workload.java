package app;

import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;

/** Each request borrows a buffer for its tenant. Tenants come, make three requests and go. */
public final class Workload {
  private final GenericKeyedObjectPool<String, StringBuilder> buffers;

  public Workload(boolean fixed) {
    GenericKeyedObjectPoolConfig<StringBuilder> config = new GenericKeyedObjectPoolConfig<>();
    config.setMaxTotal(200);
    config.setJmxEnabled(false);
    buffers = new GenericKeyedObjectPool<>(new Buffers(), config);
  }

  public void request(int i) throws Exception {
    String tenant = "tenant" + i / 3;
    StringBuilder buffer = buffers.borrowObject(tenant);
    buffer.setLength(0);
    buffer.append(i);
    buffers.returnObject(tenant, buffer);
  }

  private static final class Buffers extends BaseKeyedPooledObjectFactory<String, StringBuilder> {
    @Override
    public StringBuilder create(String tenant) {
      return new StringBuilder(64);
    }

    @Override
    public PooledObject<StringBuilder> wrap(StringBuilder buffer) {
      return new DefaultPooledObject<>(buffer);
    }
  }
}
