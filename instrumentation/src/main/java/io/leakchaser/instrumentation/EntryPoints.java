package io.leakchaser.instrumentation;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import java.util.List;
import java.util.Map;
import java.util.Set;

/** The table of the methods that are transactions with no configuration. */
final class EntryPoints {
  /** Methods that a subtype of {@code type} overrides, known by name and first parameter. */
  private record Handler(String type, String firstParameter, Set<String> methods) {}

  private static final Set<String> SERVLET_METHODS =
      Set.of(
          "service",
          "doGet",
          "doPost",
          "doPut",
          "doPatch",
          "doDelete",
          "doHead",
          "doOptions",
          "doTrace");

  private static final Handler[] HANDLERS = {
    new Handler("javax/servlet/Servlet", "(Ljavax/servlet/", SERVLET_METHODS),
    new Handler("jakarta/servlet/Servlet", "(Ljakarta/servlet/", SERVLET_METHODS),
    new Handler(
        "com/sun/net/httpserver/HttpHandler",
        "(Lcom/sun/net/httpserver/HttpExchange;",
        Set.of("handle")),
    new Handler(
        "io/netty/channel/ChannelInboundHandler",
        "(Lio/netty/channel/ChannelHandlerContext;",
        Set.of("channelRead", "channelRead0")),
  };

  /** What the descriptors of all the annotations below start with. */
  private static final String ANNOTATIONS_PREFIX = "Lorg/springframework/";

  /** The simple names of annotations on handlers, by the start of their descriptors. */
  private static final Map<String, Set<String>> ANNOTATIONS =
      Map.of(
          "Lorg/springframework/web/bind/annotation/",
          Set.of(
              "RequestMapping",
              "GetMapping",
              "PostMapping",
              "PutMapping",
              "PatchMapping",
              "DeleteMapping"),
          "Lorg/springframework/scheduling/annotation/",
          Set.of("Scheduled", "Schedules"));

  /** Classes whose methods inherit those annotations, as from a generated interface. */
  private static final Set<String> CONTROLLERS =
      Set.of(
          "Lorg/springframework/web/bind/annotation/RestController;",
          "Lorg/springframework/stereotype/Controller;");

  /** Their handlers only pass the work on, and would give it a name that says nothing. */
  private static final String[] FRAMEWORK_PREFIXES = {
    "javax/servlet/",
    "jakarta/servlet/",
    "com/sun/net/httpserver/",
    "sun/net/httpserver/",
    "io/grpc/",
    "io/netty/",
    "io/prometheus/",
    "io/undertow/",
    "io/vertx/",
    "reactor/netty/",
    "org/apache/catalina/",
    "org/apache/cxf/",
    "org/apache/jasper/",
    "org/apache/tomcat/",
    "org/eclipse/jetty/",
    "org/glassfish/jersey/",
    "org/jboss/resteasy/",
    "org/springframework/boot/",
    "org/springframework/http/",
    "org/springframework/web/",
  };

  private EntryPoints() {}

  static boolean isFramework(String className) {
    return Scope.startsWithAny(className, FRAMEWORK_PREFIXES);
  }

  /** The method is a handler if its class is a subtype of one of these. */
  static List<String> typesDeclaring(ClassFile.Method method) {
    for (Handler handler : HANDLERS) {
      if (method.descriptor().startsWith(handler.firstParameter())
          && handler.methods().contains(method.name())
          && !method.is(ACC_STATIC | ACC_PRIVATE)) {
        return List.of(handler.type());
      }
    }
    return List.of();
  }

  /** The body of an HttpHandler. After an attach it is all of a lambda that can be rewritten. */
  static boolean isHandlerLambda(ClassFile.Method method) {
    return method.name().startsWith("lambda$")
        && method.descriptor().endsWith("Lcom/sun/net/httpserver/HttpExchange;)V");
  }

  static boolean mayHaveAnnotations(ClassFile file) {
    return file.mentions(ANNOTATIONS_PREFIX);
  }

  static boolean marksController(String annotation) {
    return CONTROLLERS.contains(annotation);
  }

  static boolean marksHandler(String annotation) {
    int simpleName = annotation.lastIndexOf('/') + 1;
    return ANNOTATIONS
        .getOrDefault(annotation.substring(0, simpleName), Set.of())
        .contains(annotation.substring(simpleName, annotation.length() - 1));
  }
}
