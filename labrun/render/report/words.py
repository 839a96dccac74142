"""The report's own words. Titles, tasks and hints come from the lab."""

from labrun.course.language import Text

LAB_REPORT = Text("Lab report", "实验报告")
LAB_TITLE = Text("Lab {}: {}", "实验 {}　{}")
PART_TITLE = Text("Part {}: {}", "第 {} 部分　{}")
NAME = Text("Name", "姓名")
STUDENT_ID = Text("Student number", "学号")
DATE = Text("Date", "日期")
VERDICT = Text("Result", "结果")
CHECKS_PASSED = Text("{} of {} checks passed", "通过 {}/{} 项检查")
RAN = Text("Ran to the end", "运行完毕")
FAILED = Text("The program failed", "程序运行出错")

TASK = Text("Task", "实验任务")
PROGRAM = Text("Program", "程序")
OUTPUT = Text("Output", "程序输出")
NO_OUTPUT = Text("The program printed nothing.", "程序没有输出。")
LINES_LEFT_OUT = Text("... {} lines left out ...", "……省略 {} 行……")
ERROR = Text("Error", "错误")
EXIT_STATUS = Text("The program ended with exit status {}.", "程序以退出码 {} 结束。")

RESULTS = Text("Results", "运行结果")
TENSOR = Text("Tensor", "张量")
DTYPE = Text("Type", "类型")
SHAPE = Text("Shape", "形状")
VALUE = Text("Value", "值")
LAST_OF = Text("last of {} runs", "共运行 {} 次，此为最后一次")
MORE_TENSORS = Text("{} more tensors are not listed.", "另有 {} 个张量未列出。")

CHECKS = Text("Checks", "检查")
PASSED = Text("Passed", "通过")
NOT_PASSED = Text("Failed", "未通过")
EXPECTED = Text("Expected: {}", "期望：{}")
FOUND = Text("Found at {}: {}", "实际（{}）：{}")
HINT = Text("Hint: {}", "提示：{}")

FIGURES = Text("Figures", "程序绘图")
FIGURE_NUMBER = Text("Figure {}", "图 {}")
PLOT = Text("Drawn by the program with matplotlib.", "程序用 matplotlib 绘制。")

SCREENSHOTS = Text("TensorBoard", "TensorBoard 截图")
TABS = {
    "graphs": Text("Graphs: the computation graph", "Graphs：计算图"),
    "scalars": Text("Scalars: values at each step, not smoothed", "Scalars：标量曲线（未平滑）"),
    "images": Text("Images: at the last step logged", "Images：最后一次记录的图像"),
    "audio": Text("Audio: at the last step logged", "Audio：最后一次记录的音频"),
    "distributions": Text(
        "Distributions: percentiles at each step", "Distributions：各步的数值分布"
    ),
    "histograms": Text("Histograms: later steps in front", "Histograms：直方图，越靠前步数越大"),
    "text": Text("Text: the text that was logged", "Text：记录的文本"),
    "projector": Text("Projector: the embedding, by PCA", "Projector：嵌入向量的 PCA 投影"),
}
TRACE = Text("Graphs: compute time of each node", "Graphs：各节点的计算时间")
QUALIFIED = Text("{} ({})", "{}（{}）")
CARDS_LEFT_OUT = Text("{} more did not fit", "另有 {} 项未显示")
NO_SCREENSHOT = Text("No screenshot could be taken of: {}.", "以下页面未能截图：{}。")

CURVES = Text("Curves", "曲线")
OWN_CURVE = Text(
    "{}, drawn by labrun from the logs. This is not a TensorBoard screenshot.",
    "{}：由 labrun 根据日志绘制，并非 TensorBoard 截图。",
)
STEP = Text("step", "步数")

COLOPHON = Text(
    "Made by labrun {}, which ran the program on its own numpy engine.",
    "本报告由 labrun {} 生成，程序在 labrun 的 numpy 引擎上运行。",
)
