package io.leakchaser.instrumentation.regions;

import io.leakchaser.instrumentation.core.Scope;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The table of the methods that are transactions with no configuration. */
public final class EntryPoints {
  /** Methods that a subtype of {@code type} overrides, known by name and first parameter. */
  private record Callback(String type, String firstParameter, Set<String> methods) {
    Callback(String type, String firstParameter, String... methods) {
      this(type, firstParameter, Set.of(methods));
    }

    boolean declares(String method, String descriptor) {
      return descriptor.startsWith(firstParameter, 1) && methods.contains(method);
    }
  }

  private static final String[] SERVLET_METHODS = {
    "service", "doGet", "doPost", "doPut", "doPatch", "doDelete", "doHead", "doOptions", "doTrace"
  };

  private static final Callback[] CALLBACKS = {
    new Callback("javax/servlet/Servlet", "Ljavax/servlet/", SERVLET_METHODS),
    new Callback("jakarta/servlet/Servlet", "Ljakarta/servlet/", SERVLET_METHODS),
    new Callback(
        "com/sun/net/httpserver/HttpHandler", "Lcom/sun/net/httpserver/HttpExchange;", "handle"),
    new Callback(
        "io/netty/channel/ChannelInboundHandler",
        "Lio/netty/channel/ChannelHandlerContext;",
        "channelRead",
        "channelRead0"),
    new Callback("io/vertx/core/Handler", "Lio/vertx/ext/web/RoutingContext;", "handle"),
    new Callback("io/vertx/core/Handler", "Lio/vertx/core/http/HttpServerRequest;", "handle"),
    new Callback("javax/jms/MessageListener", "Ljavax/jms/Message;", "onMessage"),
    new Callback("jakarta/jms/MessageListener", "Ljakarta/jms/Message;", "onMessage"),
    new Callback(
        "org/springframework/amqp/core/MessageListener",
        "Lorg/springframework/amqp/core/Message;",
        "onMessage"),
    new Callback(
        "org/springframework/kafka/listener/GenericMessageListener",
        "Lorg/apache/kafka/clients/consumer/ConsumerRecord;",
        "onMessage"),
    new Callback(
        "org/quartz/Job", "Lorg/quartz/JobExecutionContext;", "execute", "executeInternal"),
  };

  private static final Set<String> CALLBACK_NAMES = new HashSet<>();

  static {
    for (Callback callback : CALLBACKS) {
      CALLBACK_NAMES.addAll(callback.methods());
    }
  }

  /** Annotations that make a method a handler, as does any annotation that carries one of them. */
  private static final Set<String> ANNOTATIONS = new HashSet<>();

  static {
    annotations(
        "org/springframework/web/bind/annotation/",
        "RequestMapping GetMapping PostMapping PutMapping PatchMapping DeleteMapping");
    annotations(
        "org/springframework/web/service/annotation/",
        "HttpExchange GetExchange PostExchange PutExchange PatchExchange DeleteExchange");
    annotations("org/springframework/scheduling/annotation/", "Scheduled Schedules");
    annotations("org/springframework/jms/annotation/", "JmsListener JmsListeners");
    annotations(
        "org/springframework/kafka/annotation/", "KafkaListener KafkaListeners KafkaHandler");
    annotations(
        "org/springframework/amqp/rabbit/annotation/",
        "RabbitListener RabbitListeners RabbitHandler");
    for (String jaxRs : List.of("javax/ws/rs/", "jakarta/ws/rs/")) {
      annotations(jaxRs, "GET POST PUT PATCH DELETE HEAD OPTIONS HttpMethod");
    }
  }

  /** Annotations on classes whose instances a framework makes and calls. */
  private static final String[] COMPONENT_PREFIXES = {
    "org/springframework/stereotype/",
    "org/springframework/web/bind/annotation/",
    "javax/ws/rs/",
    "jakarta/ws/rs/",
    "javax/ejb/",
    "jakarta/ejb/",
    "javax/enterprise/context/",
    "jakarta/enterprise/context/",
    "javax/inject/",
    "jakarta/inject/",
  };

  /** How the types that declare a service's handlers are usually named. */
  private static final String[] CONTRACT_SUFFIXES = {"Api", "Controller", "Endpoint", "Resource"};

  /** Common annotations that carry none of the above, so their class files need no reading. */
  private static final String[] PLAIN_ANNOTATION_PREFIXES = {
    "java/",
    "javax/",
    "jakarta/",
    "kotlin/",
    "scala/",
    "groovy/",
    "com/fasterxml/",
    "com/google/",
    "net/bytebuddy/",
    "org/apiguardian/",
    "org/hibernate/",
    "org/jspecify/",
    "org/junit/",
    "org/springframework/",
  };

  /** Their handlers only pass the work on, and would give it a name that says nothing. */
  private static final String[] FRAMEWORK_PREFIXES = {
    "javax/",
    "jakarta/",
    "com/sun/net/httpserver/",
    "sun/net/httpserver/",
    "io/grpc/",
    "io/netty/",
    "io/prometheus/",
    "io/quarkus/",
    "io/undertow/",
    "io/vertx/",
    "reactor/netty/",
    "org/apache/activemq/",
    "org/apache/catalina/",
    "org/apache/cxf/",
    "org/apache/jasper/",
    "org/apache/tomcat/",
    "org/eclipse/jetty/",
    "org/glassfish/jersey/",
    "org/jboss/resteasy/",
    "org/quartz/",
    "org/springframework/",
  };

  /** Spring's sample applications, such as PetClinic, share the framework's prefix. */
  private static final String SPRING_SAMPLES = "org/springframework/samples/";

  private EntryPoints() {}

  private static void annotations(String prefix, String simpleNames) {
    for (String simpleName : simpleNames.split(" ", -1)) {
      ANNOTATIONS.add(prefix + simpleName);
    }
  }

  public static boolean isFramework(String className) {
    return Scope.startsWithAny(className, FRAMEWORK_PREFIXES)
        && !className.startsWith(SPRING_SAMPLES);
  }

  /**
   * A method of this name and descriptor is a handler if its class is a subtype of one of these.
   */
  static List<String> typesDeclaring(String method, String descriptor) {
    if (isCallbackName(method)) {
      for (Callback callback : CALLBACKS) {
        if (callback.declares(method, descriptor)) {
          return List.of(callback.type());
        }
      }
    }
    return List.of();
  }

  static boolean isCallbackName(String method) {
    return CALLBACK_NAMES.contains(method);
  }

  /** Whether a method looks like one of a gRPC service: its last parameter takes the responses. */
  static boolean answersGrpc(String descriptor) {
    int end = descriptor.lastIndexOf(')');
    String observer = "Lio/grpc/stub/StreamObserver;";
    return descriptor.startsWith(observer, end - observer.length());
  }

  /** Whether a type is one that protoc generates for servers to extend or implement. */
  static boolean isGrpcService(String type) {
    return type.contains("Grpc$") && (type.endsWith("ImplBase") || type.endsWith("$AsyncService"));
  }

  static boolean marksHandler(String annotation) {
    return ANNOTATIONS.contains(annotation);
  }

  static boolean marksComponent(String annotation) {
    return Scope.startsWithAny(annotation, COMPONENT_PREFIXES);
  }

  static boolean mayBeComposed(String annotation) {
    return !Scope.startsWithAny(annotation, PLAIN_ANNOTATION_PREFIXES)
        || annotation.startsWith(SPRING_SAMPLES);
  }

  static boolean isNamedLikeContract(String type) {
    for (String suffix : CONTRACT_SUFFIXES) {
      if (type.endsWith(suffix)) {
        return !isFramework(type);
      }
    }
    return false;
  }
}
