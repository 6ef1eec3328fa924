// Go's assembler lacks most vector floating-point instructions. These encode
// them for four float32 lanes. They take register numbers, in Go's order:
// FSUB4(m, n, d) is Vd = Vn − Vm.
#define ENCODE(op, m, n, d) WORD $((op) | (m)<<16 | (n)<<5 | (d))

#define FADD4(m, n, d)  ENCODE(0x4E20D400, m, n, d)
#define FSUB4(m, n, d)  ENCODE(0x4EA0D400, m, n, d)
#define FMUL4(m, n, d)  ENCODE(0x6E20DC00, m, n, d)
#define FDIV4(m, n, d)  ENCODE(0x6E20FC00, m, n, d)
#define FMAX4(m, n, d)  ENCODE(0x4E20F400, m, n, d)
#define FMIN4(m, n, d)  ENCODE(0x4EA0F400, m, n, d)
#define FADDP4(m, n, d) ENCODE(0x6E20D400, m, n, d) // sums of neighbouring lanes
#define FCMGT4(m, n, d) ENCODE(0x6EA0E400, m, n, d) // Vn > Vm
#define FACGT4(m, n, d) ENCODE(0x6EA0EC00, m, n, d) // |Vn| > |Vm|
#define BIC4(m, n, d)   ENCODE(0x4E601C00, m, n, d) // Vn &^ Vm
#define FMLA4(m, n, d)  ENCODE(0x4E20CC00, m, n, d) // Vd += Vn·Vm
#define FMLS4(m, n, d)  ENCODE(0x4EA0CC00, m, n, d) // Vd −= Vn·Vm
#define FMLA0(m, n, d)  ENCODE(0x4F801000, m, n, d) // Vd += Vn·(lane 0 of Vm)
#define MLA4(m, n, d)   ENCODE(0x4EA09400, m, n, d) // Vd += Vn·Vm, as integers
#define FABS4(n, d)     ENCODE(0x4EA0F800, 0, n, d)
#define FNEG4(n, d)     ENCODE(0x6EA0F800, 0, n, d)
#define FSQRT4(n, d)    ENCODE(0x6EA1F800, 0, n, d)
#define FCMEQZ4(n, d)   ENCODE(0x4EA0D800, 0, n, d) // Vn == 0
#define FCMLTZ4(n, d)   ENCODE(0x4EA0E800, 0, n, d) // Vn < 0
#define FCVTNS4(n, d)   ENCODE(0x4E21A800, 0, n, d) // to the nearest integer
#define SCVTF4(n, d)    ENCODE(0x4E21D800, 0, n, d) // from an integer
#define FMAXV4(n, d)    ENCODE(0x6E30F800, 0, n, d) // the largest lane

#define ZERO(v) VEOR v.B16, v.B16, v.B16

// SPLAT fills v with a float32 argument, field or constant. It uses F0.
#define SPLAT(source, v) FMOVS source, F0; VDUP V0.S[0], v.S4
